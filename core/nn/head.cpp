#include "core/nn/head.h"

#include "core/base/compute.h"
namespace vitrine {

MlpHead::MlpHead(Weights weights, const std::vector<int>& widths, Activation activation)
    : m_activation(activation)
{
    for (std::size_t l = 0; l + 1 < widths.size(); ++l) {
        m_layers.emplace_back(weights, fmt::format("mlp.{}", l), widths[l], widths[l + 1]);
    }
    m_parameters = weights.parameters();
}

Tensor MlpHead::forward(const Tensor& features) const
{
    return m_layers.back()(lastHidden(features));
}

Tensor MlpHead::lastHidden(const Tensor& features) const
{
    auto x = features;
    for (const auto& layer : std::span(m_layers).first(m_layers.size() - 1)) {
        x = m_activation == Activation::Relu ? at::relu(layer(x)) : at::silu(layer(x));
    }
    return x;
}

void requireRoomFor(const std::vector<int>& widths, int valuesPerEdge, int batchSize)
{
    // The weights, their gradient and two moments, and again in checkpoints and plain copies.
    constexpr double copies = 12;
    double values = 0;
    for (std::size_t l = 0; l + 1 < widths.size(); ++l) {
        values += copies * widths[l] * widths[l + 1] * valuesPerEdge + 3.0 * batchSize * widths[l];
    }
    requireMemory(values * sizeof(double), "Training this model");
}

} // namespace vitrine
