#include "core/diffusion/unet_attention.h"

#include "core/attention/linear_attention.h"
#include "core/attention/spatial_transformer.h"

namespace vitrine {
namespace {

constexpr int tokenWidth = 32;

} // namespace

SettingSpecs UnetAttention::settings()
{
    using enum SettingSpec::Type;
    return {
        {"attention",
         "Attention",
         "Lets pixels look at one another. With Stable Diffusion's transformer block, they also "
         "look at the class's context tokens, and learn the class only that way.",
         Choice,
         "none",
         0,
         0,
         0,
         {"none", "linear", "transformer"}},
        {"heads", "Attention heads", "How many ways each attention layer looks at once.", Integer,
         "4", 1, 32, SettingSpec::Rare},
        {"context_tokens", "Context tokens",
         "How many learned tokens describe each class to a transformer block.", Integer, "4", 2, 77,
         SettingSpec::Rare},
        orAuto(
            {"norm_groups", "Attention groups",
             "The groups of a transformer block's normalisation, which must divide its channels.",
             Integer, "auto", 1, 512, SettingSpec::Rare}),
    };
}

UnetAttention::UnetAttention(Weights& weights, const Settings& settings, int classes)
    : m_kind(settings.choice<Kind>("attention")), m_heads(settings.integer("heads")),
      m_groups(settings.isAuto("norm_groups") ? 0 : settings.integer("norm_groups"))
{
    if (carriesClass()) {
        m_tokens = weights.normal("context_tokens",
                                  {classes + 1, settings.integer("context_tokens"), tokenWidth}, 1);
    }
}

UnetAttention::Layer UnetAttention::makeLayer(Weights& weights, const std::string& name,
                                              int channels, bool residual) const
{
    if (m_kind == Kind::None) {
        return [](const Tensor& x, const DenoiserInput&) { return x; };
    }
    Layer layer;
    if (m_kind == Kind::Linear) {
        layer = [linear = LinearAttention(weights, name, channels, m_heads, residual ? 0 : 1),
                 residual](const Tensor& x, const DenoiserInput& input) {
            const auto y = linear(x, input.attentionWatcher);
            return residual ? x + y : y;
        };
    } else {
        const TransformerSize size{channels, m_heads, 1, tokenWidth,
                                   m_groups > 0 ? m_groups : std::gcd(channels, 32)};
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
