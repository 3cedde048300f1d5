#include "core/storage/files.h"

#include "core/base/error.h"
#include "core/base/interruption.h"
#include "core/base/text.h"

#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace vitrine {

namespace fs = std::filesystem;

namespace {

/// A file's new name survives a power cut only once its folder is on the disk too.
void syncFolderOf(const Path& file)
{
    const int folder = open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder == -1) {
        return; // one that can be written but not listed
    }
    const int cause = fsync(folder) == 0 ? 0 : errno;
    close(folder);
    if (cause != 0 && cause != EINVAL) { // which is from a file system that has no such thing
        throw Error(Error::Cause::System, "{} may not have reached the disk: {}.", file.string(),
                    std::strerror(cause));
    }
}

} // namespace

std::ifstream openFile(const Path& path)
{
    if (fs::is_directory(path)) {
        throw Error("{} is a folder, not a file.", path.string());
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw Error("Cannot open {}: {}.", path.string(), std::strerror(errno));
    }
    return file;
}

std::string readFile(const Path& path)
{
    auto file = openFile(path);
    std::string bytes(fs::file_size(path), '\0');
    if (!file.read(bytes.data(), std::ssize(bytes))) {
        throw Error(Error::Cause::System, "Cannot read {}: {}.", path.string(),
                    std::strerror(errno));
    }
    return bytes;
}

void requireWritable(const Path& path)
{
    if (fs::exists(path) && !fs::is_regular_file(path)) {
        throw Error("Cannot write {}: it is not an ordinary file.", path.string());
    }
    // Renaming over a file asks nothing of its own permissions, and access() lets root through.
    if (fs::exists(path) &&
        ((fs::status(path).permissions() & fs::perms::owner_write) == fs::perms::none ||
         access(path.c_str(), W_OK) != 0)) {
        throw Error("Cannot write {}: it is read-only.", path.string());
    }
    if (access(fs::absolute(path).parent_path().c_str(), W_OK) != 0) {
        throw Error("Cannot write {}: {}.", path.string(), std::strerror(errno));
    }
}

void writeFile(const Path& path, std::string_view bytes)
{
    requireWritable(path);
    const auto target = fs::weakly_canonical(fs::absolute(path));
    const auto draft = target.parent_path() / fmt::format(".vitrine-{}.part", gettid());
    const auto untilRenamed = delayExit();
    std::FILE* file = std::fopen(draft.c_str(), "wb");
    bool written = file != nullptr;
    if (written) {
        if (fs::exists(target)) {
            std::error_code unsupported;
            fs::permissions(draft, fs::status(target).permissions(), unsupported);
        }
        written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                  std::fflush(file) == 0 && fsync(fileno(file)) == 0;
        written = std::fclose(file) == 0 && written;
    }
    if (!written || std::rename(draft.c_str(), target.c_str()) != 0) {
        const std::string cause = std::strerror(errno);
        std::remove(draft.c_str());
        throw Error(Error::Cause::System, "Cannot write {}: {}.", path.string(), cause);
    }
    syncFolderOf(target);
}

std::string extensionOf(const Path& path)
{
    return lowerCase(path.extension().string());
}

std::string fileStamp(const Path& path)
{
    std::error_code missing;
    return fmt::format("{} {} {}", (fs::current_path() / path).string(),
                       fs::file_size(path, missing),
                       fs::last_write_time(path, missing).time_since_epoch().count());
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t previous)
{
    if (bytes.empty()) {
        return previous; // zlib would start afresh on a null pointer
    }
    return crc32_z(previous, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

} // namespace vitrine
