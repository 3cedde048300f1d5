#pragma once

#include "core/diffusion/denoiser.h"

namespace vitrine {

/// The attention layers of a U-Net, as its settings ask for them: none, linear, or transformer
/// blocks that read each class's learned context tokens.
class UnetAttention {
public:
    enum class Kind { None, Linear, Transformer };
    static SettingSpecs settings();

    UnetAttention(Weights& weights, const Settings& settings, int classes);

    /// If so, the U-Net has no other way to learn the class.
    bool carriesClass() const { return m_kind == Kind::Transformer; }

    /// A layer on [batch, height, width, channels]. `residual` adds linear attention to its input;
    /// a transformer block always is.
    using Layer = std::function<Tensor(const Tensor& x, const DenoiserInput& input)>;
    Layer makeLayer(Weights& weights, const std::string& name, int channels, bool residual) const;

private:
    Kind m_kind;
    int m_heads;
    int m_groups;    ///< 0 leaves it to the channels
    Tensor m_tokens; ///< [classes + 1, tokens, width]
};

} // namespace vitrine
