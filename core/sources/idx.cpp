#include "core/sources/idx.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <zlib.h>

#include <algorithm>
#include <memory>

namespace vitrine {
namespace {

/// An IDX file of bytes: 0, 0, 8, the rank, a big-endian size for each dimension, then the values.
class IdxFile {
public:
    IdxFile(const Path& path, int rank, const char* contents) : m_name(path.string())
    {
        openFile(path);
        m_file.reset(gzopen(path.c_str(), "rb"));
        gzbuffer(m_file.get(), 1 << 18);
        const auto magic = read(4);
        if (magic != std::vector<std::uint8_t>{0, 0, 8, static_cast<std::uint8_t>(rank)}) {
            throw Error("{} is not an IDX file of {}: it starts with {:02x}, not 0000080{}.",
                        m_name, contents, fmt::join(magic, ""), rank);
        }
        for (int dimension = 0; dimension < rank; ++dimension) {
            std::int64_t size = 0;
            for (const auto byte : read(4)) {
                size = size << 8 | byte;
            }
            m_sizes.push_back(size);
        }
        if (size(0) < 1 || size(0) > maxImageCount) {
            throw Error("{} says that it holds {} {}. Vitrine takes from 1 to {}.", m_name, size(0),
                        contents, maxImageCount);
        }
    }

    std::int64_t size(int dimension) const { return m_sizes.at(dimension); }

    std::vector<std::uint8_t> values(std::int64_t count)
    {
        auto bytes = read(count);
        // Reading past the end makes zlib verify the checksum.
        std::uint8_t extra = 0;
        if (readSome(&extra, 1) != 0) {
            throw Error("{} is damaged: it is longer than its header says.", m_name);
        }
        return bytes;
    }

private:
    int readSome(std::uint8_t* into, std::int64_t count)
    {
        const int got = gzread(m_file.get(), into, static_cast<unsigned>(count));
        int status = Z_OK;
        gzerror(m_file.get(), &status);
        if (status != Z_OK) {
            throw Error("{} is {}.", m_name,
                        status == Z_BUF_ERROR ? "truncated: its gzip stream ends early"
                                              : "damaged: its gzip stream is invalid");
        }
        return got;
    }

    /// Grows as bytes arrive, so that a header cannot make it allocate what the file lacks.
    std::vector<std::uint8_t> read(std::int64_t count)
    {
        constexpr std::int64_t chunk = 64 << 20;
        std::vector<std::uint8_t> bytes;
        while (std::ssize(bytes) < count) {
            const auto have = std::ssize(bytes);
            const auto wanted = std::min(chunk, count - have);
            bytes.resize(have + wanted);
            if (const int got = readSome(bytes.data() + have, wanted); got != wanted) {
                throw Error("{} is truncated: it ends {} bytes early.", m_name, count - have - got);
            }
        }
        return bytes;
    }

    std::string m_name;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> m_file{nullptr, &gzclose};
    std::vector<std::int64_t> m_sizes;
};

} // namespace

bool isIdxFile(const Path& path)
{
    const auto name = lowerCase(path.filename().string());
    return !name.starts_with('.') && (name.ends_with("ubyte") || name.ends_with("ubyte.gz")) &&
           is_regular_file(path);
}

Images readIdx(const Path& imageFile, const Path& labelFile)
{
    IdxFile images(imageFile, 3, "images");
    IdxFile labels(labelFile, 1, "labels");
    const auto count = images.size(0);
    const auto height = images.size(1);
    const auto width = images.size(2);
    if (std::min(height, width) < 1 || std::max(height, width) > maxImageSide) {
        throw Error("{} holds images of {} × {} pixels. Vitrine takes sides from 1 to {}.",
                    imageFile.string(), width, height, maxImageSide);
    }
    if (labels.size(0) != count) {
        throw Error("{} holds {} images, but {} holds {} labels.", imageFile.string(), count,
                    labelFile.string(), labels.size(0));
    }
    const auto classes = labels.values(count);
    return {{1, static_cast<int>(height), static_cast<int>(width)},
            images.values(count * height * width),
            {classes.begin(), classes.end()}};
}

} // namespace vitrine
