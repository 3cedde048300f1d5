#pragma once

/// The passes of leakyRelu(z), where z = (x - mean) · scale + bias for each channel.
namespace vitrine {

constexpr float leakySlope = 0.01F;

struct ChannelJob {
    int images = 0;
    int pixels = 0;
    int channels = 0;
    const float* x = nullptr; ///< [images, pixels, channels]
    const float* mean = nullptr;
    const float* scale = nullptr;
    const float* bias = nullptr;
};

/// Of x over each image's pixels: [images, channels] each.
void imageMoments(const ChannelJob& job, float* means, float* variances);

/// Also adds `addend`, shaped as x, and `shift`, [images, channels]. Either may be null.
void leakyNormForward(const ChannelJob& job, const float* addend, const float* shift, float* y);

/// With g = ∂L/∂z, the sums over each image of g, g · (x - mean) and gradY: [3, images, channels].
void leakyNormSums(const ChannelJob& job, const float* gradY, float* sums);

/// gradX = scale · (g - level - tilt · (x - mean))
void leakyNormBackward(const ChannelJob& job, const float* gradY, const float* level,
                       const float* tilt, float* gradX);

} // namespace vitrine
