#pragma once

#include "core/nn/weights.h"

/// Layers on channels-last images, [batch, height, width, channels]. Those with a fused kernel use
/// it for float32 on a CPU, and their plain twin otherwise.
namespace vitrine {

/// x ∗ weight + bias + addend, zero-padded. weight: [3, 3, inputs, outputs]; the bias and the
/// addend are optional.
Tensor convolve3x3(const Tensor& x, const Tensor& weight, const Tensor& bias,
                   const Tensor& addend = {});
Tensor plainConvolve3x3(const Tensor& x, const Tensor& weight, const Tensor& bias,
                        const Tensor& addend = {});

/// silu(groupNorm(x) · (1 + scale) + shift). modulation: [batch, 2 · channels], scales first.
Tensor modulatedNorm(const Tensor& x, const Tensor& modulation, int groups);
Tensor plainModulatedNorm(const Tensor& x, const Tensor& modulation, int groups);

/// Each 2 × 2 block of pixels becomes one pixel with four times the channels, and back.
Tensor foldPixels(const Tensor& x);
Tensor unfoldPixels(const Tensor& x);

struct Convolution3x3 {
    Convolution3x3(Weights& weights, const std::string& name, int inputs, int outputs,
                   double gain = 1);
    Tensor operator()(const Tensor& x, const Tensor& addend = {}) const
    {
        return convolve3x3(x, weight, bias, addend);
    }

    Tensor weight;
    Tensor bias;
};

} // namespace vitrine
