#pragma once

#include "core/nn/tensor.h"

namespace vitrine {

using NamedTensors = std::map<std::string, Tensor>;

/// Where a network gets its tensors as it is built: from a saved state if there is one, or else
/// freshly initialised. It keeps them by name, for the optimiser and for saving.
class Weights {
public:
    /// Saved tensors are looked up as `prefix` + name. `saved` is read only while building.
    Weights(const Arrays* saved, Random random, at::TensorOptions options,
            const std::string& prefix = {});

    /// Takes each tensor from `fetch`, which is told the shape that it must have.
    using Fetch = std::function<Tensor(const std::string& name, at::IntArrayRef shape)>;
    Weights(Fetch fetch, at::TensorOptions options);

    /// Uniform on ±bound; a bound of 0 gives zeros.
    Tensor uniform(const std::string& name, at::IntArrayRef shape, double bound);
    Tensor normal(const std::string& name, at::IntArrayRef shape, double deviation);
    Tensor constant(const std::string& name, at::IntArrayRef shape, double value);

    /// A tensor that the network itself updates as it trains, such as a running mean.
    Tensor statistic(const std::string& name, at::IntArrayRef shape, double value);

    /// Promises that the tensors will never change.
    void freeze() { m_frozen = true; }
    bool isFrozen() const { return m_frozen; }
    /// For something that is computed from the weights alone: frozen ones need it only once.
    using Derived = std::function<Tensor()>;
    Derived derived(Derived compute) const;

    const NamedTensors& parameters() const { return m_parameters; }
    const NamedTensors& statistics() const { return m_statistics; }

private:
    Tensor add(const std::string& name, at::IntArrayRef shape,
               const std::function<void(Tensor&)>& initialise);

    Fetch m_fetch;
    at::Generator m_generator;
    at::TensorOptions m_options;
    NamedTensors m_parameters;
    NamedTensors m_statistics;
    bool m_frozen = false;
};

/// The saved tensor of that name. Throws unless it has that shape.
Tensor savedTensor(const Arrays& arrays, const std::string& name, at::IntArrayRef shape);
void requireShape(const std::string& name, const Shape& found, at::IntArrayRef needed);

void store(Arrays& arrays, const NamedTensors& tensors, const std::string& prefix = {});
std::int64_t elementCount(const NamedTensors& tensors);

} // namespace vitrine
