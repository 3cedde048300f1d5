#include "core/nn/tensor.h"

#include <ATen/CPUGeneratorImpl.h>

namespace vitrine {
namespace {

const std::map<ElementType, at::ScalarType> torchTypes{
    {ElementType::F64, at::kDouble}, {ElementType::F32, at::kFloat},
    {ElementType::F16, at::kHalf},   {ElementType::BF16, at::kBFloat16},
    {ElementType::I64, at::kLong},   {ElementType::I32, at::kInt},
    {ElementType::U8, at::kByte}};

ElementType elementTypeOf(const Tensor& tensor)
{
    for (const auto& [ours, theirs] : torchTypes) {
        if (theirs == tensor.scalar_type()) {
            return ours;
        }
    }
    throw Error("A tensor of the type {} cannot be stored.", c10::toString(tensor.scalar_type()));
}

Tensor viewOf(const void* data, at::IntArrayRef shape, at::ScalarType type)
{
    return at::from_blob(const_cast<void*>(data), shape, type);
}

} // namespace

at::Device torchDevice(Device device)
{
    if (!isAvailable(device)) {
        throw Error("CUDA is not available: it needs an NVIDIA GPU and a CUDA build of LibTorch.");
    }
    return device == Device::Cuda ? at::kCUDA : at::kCPU;
}

at::TensorOptions optionsOn(Device device, at::ScalarType type)
{
    return at::device(torchDevice(device)).dtype(type);
}

at::Generator torchGenerator(Random random)
{
    return at::make_generator<at::CPUGeneratorImpl>(random());
}

Array toArray(const Tensor& tensor)
{
    const auto plain = tensor.detach().cpu().contiguous();
    const auto* first = static_cast<const char*>(plain.const_data_ptr());
    return {elementTypeOf(plain), plain.sizes().vec(), {first, first + plain.nbytes()}};
}

Tensor viewOf(const Array& array)
{
    return viewOf(array.bytes.data(), array.shape, torchTypes.at(array.type));
}

Tensor toTensor(const Array& array)
{
    return viewOf(array).clone();
}

std::vector<double> toValues(const Tensor& tensor)
{
    std::vector<double> values(tensor.numel());
    viewOf(values.data(), tensor.sizes(), at::kDouble).copy_(tensor.detach());
    return values;
}

Matrix toMatrix(const Tensor& tensor)
{
    Matrix matrix;
    matrix.rows = static_cast<int>(tensor.size(0));
    matrix.columns = static_cast<int>(tensor.size(1));
    matrix.values = toValues(tensor);
    return matrix;
}

Tensor toTensor(std::span<const double> values, at::IntArrayRef shape)
{
    return viewOf(values.data(), {std::ssize(values)}, at::kDouble).view(shape).clone();
}

Tensor toTensor(const Matrix& matrix)
{
    return toTensor(matrix.values, {matrix.rows, matrix.columns});
}

Tensor toIndices(std::span<const int> values)
{
    return viewOf(values.data(), {std::ssize(values)}, at::kInt).to(at::kLong);
}

Tensor viewOfPixels(const Images& images)
{
    const auto [channels, height, width] = images.shape;
    return viewOf(images.pixels.data(), {images.count(), channels, height, width}, at::kByte);
}

} // namespace vitrine
