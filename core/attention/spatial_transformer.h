#pragma once

#include "core/attention/attention.h"
#include "core/nn/linear.h"

namespace vitrine {

struct TransformerSize {
    int channels = 0;
    int heads = 8;
    int layers = 1;
    int contextWidth = 0;
    int groups = 32; ///< of its group normalisation
};

/// Stable Diffusion's transformer block (Rombach et al. 2022), under CompVis's parameter names.
/// Each pixel is a token, and each layer has self-attention, cross-attention to the context, and a
/// feed-forward network. An untrained block passes its input through.
class SpatialTransformer {
public:
    /// Throws unless the heads and the groups divide the channels.
    SpatialTransformer(Weights& weights, const std::string& prefix, const TransformerSize& size);
    ~SpatialTransformer();

    /// x: [batch, height, width, channels]; context: [batch, tokens, context width]. Without a
    /// context, cross-attention is self-attention. Attention is fused unless there is a watcher.
    Tensor operator()(const Tensor& x, const Tensor& context,
                      const AttentionWatcher& watcher = {}) const;

private:
    struct Parts;
    std::unique_ptr<const Parts> m_parts;
};

} // namespace vitrine
