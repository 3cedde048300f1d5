#pragma once

#include "core/nn/tensor.h"

#include "tests/support/suite.h"

namespace vitrine {

/// The largest difference, as a share of the largest expected value. NaN if either has one.
double relativeError(const Tensor& found, const Tensor& expected);

using Operation = std::function<std::vector<Tensor>()>;

/// The worst relative error between two operations, in their outputs and in the gradients of a
/// random function of those, over every SIMD target that this CPU can run.
double worstDisagreement(const Operation& fused, const Operation& plain,
                         const std::vector<Tensor>& inputs);

void onEverySimdTarget(const std::function<void()>& body);

/// Standard normal, and a leaf that collects its gradient.
Tensor randomLeaf(at::IntArrayRef shape, at::ScalarType type = at::kFloat);

} // namespace vitrine
