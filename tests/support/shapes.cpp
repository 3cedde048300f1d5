#include "tests/support/shapes.h"

#include "core/base/random.h"

#include <zlib.h>

namespace vitrine {
namespace {

std::string idxHeader(const std::vector<int>& sizes)
{
    std::string header{0, 0, 8, static_cast<char>(sizes.size())};
    for (const int size : sizes) {
        for (const int shift : {24, 16, 8, 0}) {
            header += static_cast<char>(size >> shift);
        }
    }
    return header;
}

} // namespace

Images makeShapes(int count, int seed, int side)
{
    auto random = randomFor(seed, Stream::Data);
    std::uniform_int_distribution place(side / 2 - 2, side / 2 + 1);
    std::uniform_int_distribution noise(0, 25);
    Images images{{1, side, side}, {}, {}};
    for (int i = 0; i < count; ++i) {
        const int label = i % 3;
        const int row = place(random);
        const int column = place(random);
        for (int p = 0; p < side * side; ++p) {
            const auto onBar = [&](int along, int across, int at) {
                return std::abs(across - at) <= 1 && along >= side / 7 && along < side - side / 7;
            };
            const bool lit = (label != 1 && onBar(p % side, p / side, row)) ||
                             (label != 0 && onBar(p / side, p % side, column));
            images.pixels.push_back(lit ? 255 - noise(random) : noise(random) / 8);
        }
        images.labels.push_back(label);
    }
    return images;
}

std::string idxOfImages(const Images& images)
{
    return idxHeader({images.count(), images.shape.height, images.shape.width}) +
           std::string(images.pixels.begin(), images.pixels.end());
}

std::string idxOfLabels(const Images& images)
{
    return idxHeader({images.count()}) + std::string(images.labels.begin(), images.labels.end());
}

std::string gzipped(const std::string& bytes)
{
    constexpr int withGzipHeader = 15 + 16;
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, withGzipHeader, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

DataSpec writeShapes(const Path& folder, int seed, int side)
{
    create_directories(folder);
    for (const auto& [part, count] : {std::pair("train", 600), std::pair("t10k", 90)}) {
        const auto images = makeShapes(count, seed + count, side);
        writeFile(folder / (part + std::string("-images-idx3-ubyte")), idxOfImages(images));
        writeFile(folder / (part + std::string("-labels-idx1-ubyte")), idxOfLabels(images));
    }
    return dataAt(folder.string());
}

} // namespace vitrine
