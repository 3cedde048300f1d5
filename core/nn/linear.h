#pragma once

#include "core/nn/weights.h"

namespace vitrine {

/// a b + bias for two matrices, outside autograd. Small float32 ones on a CPU take the fused
/// kernel; all others take its twin, LibTorch's own product.
Tensor matrixProduct(const Tensor& a, const Tensor& b, const Tensor& bias = {});

/// x Wᵀ + bias over the last dimension of x. weight: [outputs, inputs]; the bias is optional.
Tensor dense(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

/// A dense layer, initialised as PyTorch does, times `gain`.
struct Linear {
    Linear(Weights& weights, const std::string& name, int inputs, int outputs, double gain = 1);
    Tensor operator()(const Tensor& x) const { return dense(x, weight, bias); }

    Tensor weight;
    Tensor bias;
};

} // namespace vitrine
