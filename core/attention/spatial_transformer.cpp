#include "core/attention/spatial_transformer.h"

#include "core/nn/autograd.h"

namespace vitrine {
namespace {

/// What every layer of one pass shares.
struct Pass {
    GridSize pixels;
    int heads = 0;
    const AttentionWatcher& watcher;
};

/// The gain and the bias of a normalisation.
struct Norm {
    Norm(Weights& weights, const std::string& name, int channels)
        : gain(weights.constant(name + ".weight", {channels}, 1)),
          bias(weights.constant(name + ".bias", {channels}, 0))
    {
    }

    Tensor byLayer(const Tensor& x) const { return at::layer_norm(x, gain.sizes(), gain, bias); }
    Tensor byGroup(const Tensor& x, int groups) const
    {
        return at::group_norm(x.permute({0, 3, 1, 2}), groups, gain, bias, /*eps=*/1e-6)
            .permute({0, 2, 3, 1});
    }

    Tensor gain;
    Tensor bias;
};

struct CrossAttention {
    CrossAttention(Weights& weights, std::string title, int channels, int contextWidth)
        : name(std::move(title)), toQ(layerWeight(weights, name + ".to_q", {channels, channels})),
          toK(layerWeight(weights, name + ".to_k", {channels, contextWidth})),
          toV(layerWeight(weights, name + ".to_v", {channels, contextWidth})),
          toOut(weights, name + ".to_out.0", channels, channels)
    {
    }

    Tensor operator()(const Tensor& x, const Tensor& context, const Pass& pass) const
    {
        const auto& source = context.defined() ? context : x;
        const auto q = splitHeads(dense(x, toQ), pass.heads);
        const auto k = splitHeads(dense(source, toK), pass.heads);
        const auto v = splitHeads(dense(source, toV), pass.heads);
        if (!pass.watcher) {
            return toOut(mergeHeads(fusedAttention(q, k, v)));
        }
        const auto maps = attentionMaps(q, k);
        const auto output = maps.matmul(v);
        pass.watcher({name, context.defined() ? AttentionKind::Cross : AttentionKind::Self,
                      pass.pixels, x, q, k, v, maps, output});
        return toOut(mergeHeads(output));
    }

    std::string name;
    Tensor toQ;
    Tensor toK;
    Tensor toV;
    Linear toOut;
};

/// A dense layer after GeGLU(x) = (x W + b) · gelu(x V + c)   (Shazeer 2020)
struct FeedForward {
    static constexpr int widening = 4;

    FeedForward(Weights& weights, const std::string& name, int channels)
        : gated(weights, name + ".net.0.proj", channels, 2 * widening * channels),
          out(weights, name + ".net.2", widening * channels, channels)
    {
    }

    Tensor operator()(const Tensor& x) const
    {
        // A slice of the pixels at a time, so that the wide activations stay in the cache.
        constexpr std::int64_t rowsAtOnce = 1024;
        auto slices = x.flatten(0, 1).split(x.is_cpu() ? rowsAtOnce : x.numel());
        for (auto& slice : slices) {
            const auto half = [&](int i) {
                return dense(slice, gated.weight.chunk(2)[i], gated.bias.chunk(2)[i]);
            };
            slice = out(half(0) * at::gelu(half(1)));
        }
        return at::cat(slices).view_as(x);
    }

    Linear gated;
    Linear out;
};

struct TransformerLayer {
    TransformerLayer(Weights& weights, const std::string& name, const TransformerSize& size)
        : norms{{{weights, name + ".norm1", size.channels},
                 {weights, name + ".norm2", size.channels},
                 {weights, name + ".norm3", size.channels}}},
          self(weights, name + ".attn1", size.channels, size.channels),
          cross(weights, name + ".attn2", size.channels, size.contextWidth),
          feedForward(weights, name + ".ff", size.channels)
    {
    }

    Tensor operator()(Tensor x, const Tensor& context, const Pass& pass) const
    {
        x = x + self(norms[0].byLayer(x), {}, pass);
        x = x + cross(norms[1].byLayer(x), context, pass);
        return x + feedForward(norms[2].byLayer(x));
    }

    std::array<Norm, 3> norms;
    CrossAttention self;
    CrossAttention cross;
    FeedForward feedForward;
};

} // namespace

struct SpatialTransformer::Parts {
    Parts(Weights& weights, const std::string& prefix, const TransformerSize& given)
        : size(given), norm(weights, prefix + "norm", size.channels),
          in(weights, prefix + "proj_in", size.channels, size.channels, 1,
             Linear::Stored::AsConvolution),
          out(weights, prefix + "proj_out", size.channels, size.channels, 0,
              Linear::Stored::AsConvolution)
    {
        for (int i = 0; i < size.layers; ++i) {
            layers.emplace_back(weights, fmt::format("{}transformer_blocks.{}", prefix, i), size);
        }
    }

    TransformerSize size;
    Norm norm;
    Linear in;
    Linear out;
    std::vector<TransformerLayer> layers;
};

SpatialTransformer::SpatialTransformer(Weights& weights, const std::string& prefix,
                                       const TransformerSize& size)
{
    for (const auto& [count, what] :
         {std::pair(size.heads, "heads"), {size.groups, "normalisation groups"}}) {
        if (count < 1 || size.channels % count != 0) {
            throw Error("{} {} do not divide the transformer block's {} channels.", count, what,
                        size.channels);
        }
    }
    m_parts = std::make_unique<Parts>(weights, prefix, size);
}

SpatialTransformer::~SpatialTransformer() = default;

Tensor SpatialTransformer::operator()(const Tensor& x, const Tensor& context,
                                      const AttentionWatcher& watcher) const
{
    const Pass pass{{sizeOf(x, 1), sizeOf(x, 2)}, m_parts->size.heads, watcher};
    const auto pixels = x.contiguous();
    auto tokens = m_parts->in(m_parts->norm.byGroup(pixels, m_parts->size.groups).flatten(1, 2));
    for (const auto& layer : m_parts->layers) {
        tokens = layer(tokens, context, pass);
    }
    return pixels + m_parts->out(tokens).view_as(pixels);
}

} // namespace vitrine
