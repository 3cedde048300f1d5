#pragma once

#include "core/diffusion/denoiser.h"

namespace vitrine {

/// The attention layers of a U-Net, as its options ask for them: none, linear, or transformer
/// blocks that read each class's learned context tokens.
class UnetAttention {
public:
    UnetAttention(Weights& weights, const UnetOptions& options, int classes);

    /// If so, the U-Net has no other way to learn the class.
    bool carriesClass() const { return m_options.attention == UnetOptions::Attention::Transformer; }

    /// A layer on [batch, height, width, channels]. `residual` adds linear attention to its input;
    /// a transformer block always is.
    using Layer = std::function<Tensor(const Tensor& x, const DenoiserInput& input)>;
    Layer makeLayer(Weights& weights, const std::string& name, int channels, bool residual) const;

private:
    UnetOptions m_options;
    Tensor m_tokens; ///< [classes + 1, tokens, width]
};

} // namespace vitrine
