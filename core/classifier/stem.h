#pragma once

#include "core/nn/weights.h"

namespace vitrine {

/// relu(maxPool2x2(conv5x5, stride 2)) of pixels / 255, cut to `height` × `width` outputs.
/// pixels: uint8 [batch, channels, h, w]. The fused kernel on a CPU, the plain twin elsewhere.
Tensor pooledConvolution(const Tensor& pixels, const Tensor& weight, const Tensor& bias, int height,
                         int width);
Tensor plainPooledConvolution(const Tensor& pixels, const Tensor& weight, const Tensor& bias,
                              int height, int width);

/// Turns images into a row of features each: the pixels themselves, or what two convolutions make
/// of them (8 filters, pooling and ReLU, then 16 filters; 16 features for a 28 × 28 image).
class Stem {
public:
    Stem(Weights weights, ImageShape shape, bool convolutions);

    /// uint8 [batch, channels, height, width] → [batch, features]
    Tensor forward(const Tensor& pixels) const;

    bool isLearned() const { return !m_parameters.empty(); }
    int featureCount() const;
    std::string featureName(int feature) const;
    const NamedTensors& parameters() const { return m_parameters; }

private:
    ImageShape m_features;
    NamedTensors m_parameters;
};

} // namespace vitrine
