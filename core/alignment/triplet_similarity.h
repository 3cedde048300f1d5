#pragma once

#include "core/nn/tensor.h"

namespace vitrine {

/// (x_a·x_b, x_a·x_c, x_b·x_c) for each three places a, b, c in the rows of x: [triplets, 3].
/// The fused kernel on a CPU, the plain twin elsewhere.
Tensor pairSimilarities(const Tensor& x, std::span<const int> places);
Tensor plainPairSimilarities(const Tensor& x, std::span<const int> places);

} // namespace vitrine
