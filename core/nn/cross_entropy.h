#pragma once

#include "core/nn/tensor.h"

namespace vitrine {

/// The mean over rows of −log softmax(logits)[label]. LibTorch's cross_entropy_loss is its twin,
/// and spends longer on waking threads than a small batch takes.
Tensor crossEntropy(const Tensor& logits, std::span<const int> labels);

} // namespace vitrine
