#include "core/attention/attention.h"

#include "core/attention/flash_kernel.h"
#include "core/nn/autograd.h"

namespace vitrine {
namespace {

constexpr int longestMapSide = 32;
constexpr int longestStageSide = 256;

/// matrices: [heads, rows, columns]
HeadMatrices plainCopy(const Tensor& matrices)
{
    const auto plain = matrices.cpu().contiguous();
    return {sizeOf(plain, 0),
            {sizeOf(plain, 1), sizeOf(plain, 2)},
            {dataOf(plain), dataOf(plain) + plain.numel()}};
}

int strideFor(std::int64_t rows, std::int64_t columns)
{
    return static_cast<int>((std::max(rows, columns) + longestStageSide - 1) / longestStageSide);
}

Tensor thinned(const Tensor& matrices, int dimension, int stride)
{
    return matrices.slice(dimension, 0, std::nullopt, stride);
}

AttentionStage stageOf(std::string name, const Tensor& matrices)
{
    const int stride = strideFor(matrices.size(1), matrices.size(2));
    return {std::move(name),
            {sizeOf(matrices, 1), sizeOf(matrices, 2)},
            stride,
            plainCopy(thinned(thinned(matrices, 1, stride), 2, stride))};
}

/// Averages the last dimension, which runs over pixels, down to a coarser grid.
Tensor pooled(const Tensor& maps, GridSize from, GridSize to)
{
    return from == to ? maps
                      : at::adaptive_avg_pool2d(maps.unflatten(-1, {from.height, from.width}),
                                                {to.height, to.width})
                            .flatten(-2);
}

} // namespace

Tensor splitHeads(const Tensor& x, int heads)
{
    return x.unflatten(2, {heads, -1}).transpose(1, 2);
}

Tensor mergeHeads(const Tensor& x)
{
    return x.transpose(1, 2).flatten(2);
}

Tensor attentionScores(const Tensor& q, const Tensor& k)
{
    return (q / std::sqrt(q.size(-1))).matmul(k.mT());
}

Tensor attentionMaps(const Tensor& q, const Tensor& k)
{
    requireMemory(4.0 * q.size(0) * q.size(1) * q.size(2) * k.size(2), "Holding these maps");
    auto scores = attentionScores(q, k);
    return scores.requires_grad() ? scores.softmax(-1) : at::softmax_out(scores, scores, -1);
}

Tensor fusedAttention(const Tensor& q, const Tensor& k, const Tensor& v)
{
    if (!suitsKernels(q) || q.requires_grad() || k.requires_grad() || v.requires_grad()) {
        return torchFusedAttention(q, k, v);
    }
    const auto queries = q.transpose(1, 2).contiguous();
    const auto output = at::empty_like(queries);
    attend({q.size(0), q.size(1), q.size(2), k.size(2), q.size(3), dataOf(queries),
            dataOf(k.contiguous()), dataOf(v.contiguous()), dataOf(output)});
    return output.transpose(1, 2);
}

Tensor torchFusedAttention(const Tensor& q, const Tensor& k, const Tensor& v)
{
    // CUDA's fused kernels take head sizes in multiples of 8, and zeros change no product.
    const auto size = q.size(3);
    const auto padded = [&](const Tensor& x) {
        return x.is_cpu() || size % 8 == 0 ? x : at::constant_pad_nd(x, {0, 8 - size % 8});
    };
    return at::scaled_dot_product_attention(padded(q), padded(k), padded(v), {}, 0, false,
                                            1 / std::sqrt(size))
        .narrow(3, 0, size);
}

LinearFactors::LinearFactors(const Tensor& q, const Tensor& k, const Tensor& v)
    : queries(q.softmax(-1)), keys(k.softmax(-2)), context(keys.mT().matmul(v))
{
}

AttentionPicture AttentionTrace::picture() const
{
    const int shrink = (std::max(pixels.height, pixels.width) - 1) / longestMapSide + 1;
    const GridSize grid{(pixels.height - 1) / shrink + 1, (pixels.width - 1) / shrink + 1};
    auto small = kind == AttentionKind::Cross ? maps[0] : pooled(maps[0], pixels, grid);
    small = pooled(small.mT(), pixels, grid).mT();

    auto weights = stageOf(kind == AttentionKind::Linear ? "Q Kᵀ" : "softmax", maps[0]);
    auto before = weights;
    if (kind == AttentionKind::Linear) {
        before = stageOf("Context Kᵀ V", LinearFactors(q[0], k[0], v[0]).context);
    } else {
        before.name = "Q Kᵀ / √d";
        before.shown = plainCopy(
            attentionScores(thinned(q[0], 1, before.stride), thinned(k[0], 1, before.stride)));
    }
    return {name,
            kind,
            grid,
            plainCopy(small / small.sum(-1, true)),
            {stageOf("X", x.narrow(0, 0, 1)), stageOf("Q", q[0]), stageOf("K", k[0]),
             stageOf("V", v[0]), std::move(before), std::move(weights),
             stageOf("Output", output[0])}};
}

} // namespace vitrine
