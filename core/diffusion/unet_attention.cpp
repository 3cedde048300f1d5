#include "core/diffusion/unet_attention.h"

#include "core/attention/linear_attention.h"
#include "core/attention/spatial_transformer.h"

namespace vitrine {
namespace {

constexpr int tokenWidth = 32;

} // namespace

UnetAttention::UnetAttention(Weights& weights, const UnetOptions& options, int classes)
    : m_options(options)
{
    if (carriesClass()) {
        m_tokens =
            weights.normal("context_tokens", {classes + 1, options.contextTokens, tokenWidth}, 1);
    }
}

UnetAttention::Layer UnetAttention::makeLayer(Weights& weights, const std::string& name,
                                              int channels, bool residual) const
{
    if (m_options.attention == UnetOptions::Attention::None) {
        return [](const Tensor& x, const DenoiserInput&) { return x; };
    }
    Layer layer;
    if (m_options.attention == UnetOptions::Attention::Linear) {
        layer = [linear =
                     LinearAttention(weights, name, channels, m_options.heads, residual ? 0 : 1),
                 residual](const Tensor& x, const DenoiserInput& input) {
            const auto y = linear(x, input.attentionWatcher);
            return residual ? x + y : y;
        };
    } else {
        const TransformerSize size{channels, m_options.heads, 1, tokenWidth,
                                   m_options.normGroups > 0 ? m_options.normGroups
                                                            : std::gcd(channels, 32)};
        layer = [block = std::make_shared<SpatialTransformer>(weights, name + '.', size),
                 tokens = m_tokens](const Tensor& x, const DenoiserInput& input) {
            return (*block)(x, tokens.index_select(0, input.labels), input.attentionWatcher);
        };
    }
    return [layer, name](const Tensor& x, const DenoiserInput& input) {
        auto y = layer(x, input);
        input.show(name, y);
        return y;
    };
}

} // namespace vitrine
