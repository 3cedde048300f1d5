#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vitrine {

struct ImageShape {
    int channels = 1;
    int height = 0;
    int width = 0;

    int size() const { return channels * height * width; }
    bool operator==(const ImageShape&) const = default;
};

/// Images of one shape, each with a class.
struct Images {
    ImageShape shape;
    std::vector<std::uint8_t> pixels; ///< [count, channels, height, width]
    std::vector<int> labels;

    int count() const { return static_cast<int>(labels.size()); }

    std::span<const std::uint8_t> image(int index) const
    {
        return std::span(pixels).subspan(std::size_t(index) * shape.size(), shape.size());
    }

    Images subset(std::span<const int> indices) const
    {
        Images chosen{shape, {}, {}};
        chosen.pixels.reserve(indices.size() * shape.size());
        for (const int index : indices) {
            const auto source = image(index);
            chosen.pixels.insert(chosen.pixels.end(), source.begin(), source.end());
            chosen.labels.push_back(labels[index]);
        }
        return chosen;
    }
};

} // namespace vitrine
