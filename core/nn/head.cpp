#include "core/nn/head.h"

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

} // namespace vitrine
