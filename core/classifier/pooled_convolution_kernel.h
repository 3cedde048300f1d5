#pragma once

#include "core/sources/images.h"

/// relu(maxPool2x2(convolve(pixels / 255))) in one pass over bytes, one image to a SIMD lane.
/// With so few channels, lanes over the batch are the only ones that stay full.
namespace vitrine {

struct PooledConvolution {
    static constexpr int kernel = 5;
    static constexpr int stride = 2;
    static constexpr int filterGroup = 4; ///< `filters` is a multiple of this

    ImageShape input;
    int images = 0;
    int filters = 0;
    int height = 0; ///< of the output, which may cover less than the whole image
    int width = 0;
    const std::uint8_t* pixels = nullptr; ///< [images, channels, height, width]
};

/// weight: [filters, channels, 5, 5]; out and winners: [images, filters, height, width].
/// `winners` says which of its four positions each output came from, or 4 if none was positive.
void pooledConvolutionForward(const PooledConvolution& job, const float* weight, const float* bias,
                              float* out, std::uint8_t* winners);

void pooledConvolutionBackward(const PooledConvolution& job, const float* gradOut,
                               const std::uint8_t* winners, float* gradWeight, float* gradBias);

} // namespace vitrine
