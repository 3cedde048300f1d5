#pragma once

#include "core/attention/attention_picture.h"
#include "core/nn/tensor.h"

/// Queries, keys and values are [batch, heads, length, head size].
namespace vitrine {

/// [batch, length, heads · head size] → [batch, heads, length, head size], and back.
Tensor splitHeads(const Tensor& x, int heads);
Tensor mergeHeads(const Tensor& x);

/// Q Kᵀ / √d
Tensor attentionScores(const Tensor& q, const Tensor& k);
/// The softmax of those over the keys, in place unless a gradient needs both.
Tensor attentionMaps(const Tensor& q, const Tensor& k);
/// attentionMaps(q, k) V, a block at a time, so that the maps are never held. LibTorch does it,
/// except for inference on a CPU, where a kernel of our own is faster.
Tensor fusedAttention(const Tensor& q, const Tensor& k, const Tensor& v);
Tensor torchFusedAttention(const Tensor& q, const Tensor& k, const Tensor& v);

/// Linear attention (Shen et al. 2021) takes the softmax of each query over its features and of
/// each key feature over the positions. Its output is Q (Kᵀ V), and nothing is length × length.
struct LinearFactors {
    LinearFactors(const Tensor& q, const Tensor& k, const Tensor& v);
    Tensor output() const { return queries.matmul(context); }
    /// Q Kᵀ: the maps that would give the same output.
    Tensor maps() const { return queries.matmul(keys.mT()); }

    Tensor queries;
    Tensor keys;
    Tensor context; ///< Kᵀ V
};

/// What an attention layer computed.
struct AttentionTrace {
    std::string name;
    AttentionKind kind = AttentionKind::Self;
    GridSize pixels;
    Tensor x; ///< [batch, length, channels]
    Tensor q;
    Tensor k;
    Tensor v;
    Tensor maps; ///< [batch, heads, length, keys]
    Tensor output;

    /// Of the first image in the batch.
    AttentionPicture picture() const;
};

/// A layer computes its maps only if it is given one of these to show them to.
using AttentionWatcher = std::function<void(const AttentionTrace&)>;

} // namespace vitrine
