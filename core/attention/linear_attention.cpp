#include "core/attention/linear_attention.h"

#include "core/nn/autograd.h"

namespace vitrine {
namespace {

constexpr int headSize = 32;

} // namespace

LinearAttention::LinearAttention(Weights& weights, const std::string& name, int channels, int heads,
                                 double gain)
    : m_name(name), m_heads(heads),
      m_toQkv(layerWeight(weights, name + ".to_qkv", {3 * heads * headSize, channels, 1, 1})),
      m_toOut(weights, name + ".to_out.0", heads * headSize, channels, 1,
              Linear::Stored::AsConvolution),
      m_gain(weights.constant(name + ".to_out.1.g", {1, channels, 1, 1}, gain))
{
}

Tensor LinearAttention::operator()(const Tensor& x, const AttentionWatcher& watcher) const
{
    const auto rows = x.flatten(1, 2);
    const auto qkv = splitHeads(dense(rows, m_toQkv.flatten(1)), 3 * m_heads).chunk(3, 1);
    const LinearFactors factors(qkv[0], qkv[1], qkv[2]);
    const auto output = factors.output();
    if (watcher) {
        watcher({m_name,
                 AttentionKind::Linear,
                 {sizeOf(x, 1), sizeOf(x, 2)},
                 rows,
                 qkv[0],
                 qkv[1],
                 qkv[2],
                 factors.maps(),
                 output});
    }
    const double scale = 1 / (std::sqrt(headSize) * sizeOf(rows, 1));
    return at::layer_norm(m_toOut(mergeHeads(output) * scale), {x.size(3)}, m_gain.flatten())
        .view_as(x);
}

} // namespace vitrine
