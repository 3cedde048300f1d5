#pragma once

#include "core/attention/attention.h"
#include "core/nn/linear.h"

namespace vitrine {

/// The linear attention layer of diffusion_mnist's U-Net, under that checkpoint's names. It has no
/// residual connection, and ends in a layer normalisation whose gain starts at `gain`.
class LinearAttention {
public:
    LinearAttention(Weights& weights, const std::string& name, int channels, int heads,
                    double gain = 1);

    /// x: [batch, height, width, channels]
    Tensor operator()(const Tensor& x, const AttentionWatcher& watcher = {}) const;

private:
    std::string m_name;
    int m_heads;
    Tensor m_toQkv;
    Linear m_toOut;
    Tensor m_gain;
};

} // namespace vitrine
