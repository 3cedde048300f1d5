#pragma once

#include "core/nn/tensor.h"

#include <torch/csrc/autograd/custom_function.h>

/// For the files that put a kernel inside LibTorch's autograd.
namespace vitrine {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Null for an undefined tensor.
template <class T = float>
T* dataOf(const Tensor& tensor)
{
    return tensor.defined() ? tensor.data_ptr<T>() : nullptr;
}

/// For the optional arguments of a Function.
inline std::optional<Tensor> contiguousIfDefined(const Tensor& tensor)
{
    return tensor.defined() ? std::optional(tensor.contiguous()) : std::nullopt;
}

inline bool suitsKernels(const Tensor& x)
{
    return x.is_cpu() && x.scalar_type() == at::kFloat;
}

inline int sizeOf(const Tensor& tensor, int dimension)
{
    return static_cast<int>(tensor.size(dimension));
}

} // namespace vitrine
