#include "core/nn/weights.h"

namespace vitrine {

Weights::Weights(const Arrays* saved, Random random, at::TensorOptions options, std::string prefix)
    : m_saved(saved), m_generator(torchGenerator(random)), m_options(options),
      m_prefix(std::move(prefix))
{
}

Tensor Weights::uniform(const std::string& name, at::IntArrayRef shape, double bound)
{
    return add(name, shape, [&](Tensor& t) { t.uniform_(-bound, bound, m_generator); });
}

Tensor Weights::normal(const std::string& name, at::IntArrayRef shape, double deviation)
{
    return add(name, shape, [&](Tensor& t) { t.normal_(0, deviation, m_generator); });
}

Tensor Weights::constant(const std::string& name, at::IntArrayRef shape, double value)
{
    return add(name, shape, [&](Tensor& t) { t.fill_(value); });
}

Tensor Weights::statistic(const std::string& name, at::IntArrayRef shape, double value)
{
    auto tensor = constant(name, shape, value).requires_grad_(false);
    m_statistics.insert(m_parameters.extract(name));
    return tensor;
}

Tensor Weights::add(const std::string& name, at::IntArrayRef shape,
                    const std::function<void(Tensor&)>& initialise)
{
    Tensor tensor;
    if (m_saved != nullptr) {
        tensor = savedTensor(*m_saved, m_prefix + name, shape);
    } else {
        tensor = at::empty(shape, m_options.device(at::kCPU));
        initialise(tensor);
    }
    return m_parameters[name] = tensor.to(m_options).requires_grad_(true);
}

Tensor savedTensor(const Arrays& arrays, const std::string& name, at::IntArrayRef shape)
{
    const auto& array = arrayNamed(arrays, name);
    if (array.shape != shape.vec()) {
        throw Error(R"(The tensor "{}" has the shape {}, and the model needs {}.)", name,
                    array.shape, shape.vec());
    }
    return toTensor(array);
}

void store(Arrays& arrays, const NamedTensors& tensors, const std::string& prefix)
{
    for (const auto& [name, tensor] : tensors) {
        arrays[prefix + name] = toArray(tensor);
    }
}

std::int64_t elementCount(const NamedTensors& tensors)
{
    std::int64_t count = 0;
    for (const auto& [name, tensor] : tensors) {
        count += tensor.numel();
    }
    return count;
}

} // namespace vitrine
