#include "core/nn/weights.h"

namespace vitrine {

Weights::Weights(const Arrays* saved, Random random, at::TensorOptions options,
                 const std::string& prefix)
    : m_generator(torchGenerator(random)), m_options(options)
{
    if (saved != nullptr) {
        m_fetch = [saved, prefix](const std::string& name, at::IntArrayRef shape) {
            return savedTensor(*saved, prefix + name, shape);
        };
    }
}

Weights::Weights(Fetch fetch, at::TensorOptions options)
    : m_fetch(std::move(fetch)), m_options(options)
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
    if (m_fetch) {
        tensor = m_fetch(name, shape);
    } else {
        tensor = at::empty(shape, m_options.device(at::kCPU));
        initialise(tensor);
    }
    return m_parameters[name] = tensor.to(m_options).requires_grad_(true);
}

Weights::Derived Weights::derived(Derived compute) const
{
    if (!m_frozen) {
        return compute;
    }
    return [once = compute().detach()] { return once; };
}

Tensor savedTensor(const Arrays& arrays, const std::string& name, at::IntArrayRef shape)
{
    const auto& array = arrayNamed(arrays, name);
    requireShape(name, array.shape, shape);
    return toTensor(array);
}

void requireShape(const std::string& name, const Shape& found, at::IntArrayRef needed)
{
    if (found != needed.vec()) {
        throw Error(R"(The tensor "{}" has the shape {}, and the model needs {}.)", name, found,
                    needed.vec());
    }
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
