#include "core/storage/zip_archive.h"

#include "core/base/error.h"

#include <zip.h>

namespace vitrine {

ZipArchive::ZipArchive(const Path& path)
    : m_name(path.string()), m_zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard)
{
}

std::vector<std::string> ZipArchive::names() const
{
    std::vector<std::string> all;
    for (zip_int64_t i = 0; m_zip && i < zip_get_num_entries(m_zip.get(), 0); ++i) {
        if (const char* name = zip_get_name(m_zip.get(), i, 0)) {
            all.emplace_back(name);
        }
    }
    return all;
}

std::optional<std::string> ZipArchive::read(const std::string& name) const
{
    constexpr std::uint64_t maxPartBytes = 500 << 20;
    zip_stat_t facts{};
    if (!m_zip || zip_stat(m_zip.get(), name.c_str(), ZIP_FL_NOCASE, &facts) != 0) {
        return std::nullopt;
    }
    if (facts.size > maxPartBytes) {
        throw Error("{} is too large: its part {} unpacks to more than 500 MB.", m_name, name);
    }
    std::string bytes(facts.size, '\0');
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(m_zip.get(), facts.index, 0), zip_fclose);
    // libzip checks the CRC on the read that finds the end.
    char beyond = 0;
    if (!file || zip_fread(file.get(), bytes.data(), facts.size) != std::ssize(bytes) ||
        zip_fread(file.get(), &beyond, 1) != 0) {
        throw Error("{} is damaged: its part {} cannot be read.", m_name, name);
    }
    return bytes;
}

} // namespace vitrine
