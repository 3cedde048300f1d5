#pragma once

/// y = silu(groupNorm(x) · (1 + scale) + shift), with a scale and a shift for each image and
/// channel. x and y: [images, pixels, channels]; modulation: [images, 2 · channels], scales first.
namespace vitrine {

constexpr float groupNormEpsilon = 1e-5F;

struct NormSize {
    int images = 0;
    int pixels = 0;
    int channels = 0;
    int groups = 0;
};

/// moments: [images, 2 · channels], each channel's group mean and then its 1 / deviation.
void modulatedNormForward(const NormSize& size, const float* x, const float* modulation, float* y,
                          float* moments);

void modulatedNormBackward(const NormSize& size, const float* x, const float* modulation,
                           const float* moments, const float* gradY, float* gradX,
                           float* gradModulation);

} // namespace vitrine
