#pragma once

#include "core/nn/weights.h"

namespace vitrine {

/// The tensors of a batch normalisation, under PyTorch's names.
struct BatchNorm {
    BatchNorm(Weights& weights, const std::string& name, int channels);

    Tensor gain;
    Tensor bias;
    Tensor mean;
    Tensor variance;
};

/// leakyRelu(batchNorm(x)) + addend + shift. Training also moves the running statistics.
/// x and the addend: [batch, height, width, channels]; shift: [batch, channels]. Those two are
/// optional. The fused kernel for float32 on a CPU, and the plain twin otherwise.
Tensor leakyBatchNorm(const Tensor& x, const BatchNorm& norm, bool training,
                      const Tensor& addend = {}, const Tensor& shift = {});
Tensor plainLeakyBatchNorm(const Tensor& x, const BatchNorm& norm, bool training,
                           const Tensor& addend = {}, const Tensor& shift = {});

} // namespace vitrine
