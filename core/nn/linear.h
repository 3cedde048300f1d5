#pragma once

#include "core/nn/weights.h"

namespace vitrine {

/// a b + bias for two matrices, outside autograd. Small float32 ones on a CPU take the fused
/// kernel; all others take its twin, LibTorch's own product.
Tensor matrixProduct(const Tensor& a, const Tensor& b, const Tensor& bias = {});

/// x Wᵀ + bias over the last dimension of x. weight: [outputs, inputs]; the bias is optional.
Tensor dense(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

/// A weight, [outputs, inputs] or a convolution's [outputs, inputs, height, width], initialised as
/// PyTorch does, times `gain`.
Tensor layerWeight(Weights& weights, const std::string& layer, at::IntArrayRef shape,
                   double gain = 1);

/// A dense layer. On channels-last images it is also a 1 × 1 convolution, and can be stored as one.
struct Linear {
    enum class Stored { AsMatrix, AsConvolution };

    Linear(Weights& weights, const std::string& name, int inputs, int outputs, double gain = 1,
           Stored stored = Stored::AsMatrix);
    Tensor operator()(const Tensor& x) const { return dense(x, weight.flatten(1), bias); }

    Tensor weight;
    Tensor bias;
};

} // namespace vitrine
