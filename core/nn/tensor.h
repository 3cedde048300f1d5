#pragma once

#include "core/base/compute.h"
#include "core/base/random.h"
#include "core/nn/device.h"
#include "core/sources/images.h"
#include "core/storage/array.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

/// Conversions between LibTorch's tensors and core's plain values. Each makes a copy.
namespace vitrine {

using at::Tensor;

at::Device torchDevice(Device device);

at::TensorOptions optionsOn(Device device, at::ScalarType type = at::kFloat);

/// A CPU generator, so that a seed gives the same numbers whichever device uses them.
at::Generator torchGenerator(Random random);

Array toArray(const Tensor& tensor);
Tensor toTensor(const Array& array);

std::vector<double> toValues(const Tensor& tensor);
Matrix toMatrix(const Tensor& tensor);
Tensor toTensor(std::span<const double> values, at::IntArrayRef shape);
Tensor toTensor(const Matrix& matrix);
/// int64, as indices and labels must be.
Tensor toIndices(std::span<const int> values);

/// uint8 [count, channels, height, width]. This one shares its memory with `images`.
Tensor viewOfPixels(const Images& images);
/// This one shares its memory too.
Tensor viewOf(const Array& array);

} // namespace vitrine
