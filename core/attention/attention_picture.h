#pragma once

#include <span>
#include <string>
#include <vector>

namespace vitrine {

enum class AttentionKind { Self, Cross, Linear };

struct GridSize {
    int height = 0;
    int width = 0;

    int count() const { return height * width; }
    bool operator==(const GridSize&) const = default;
};

/// A matrix for each head, or one that all of them share.
struct HeadMatrices {
    int heads = 0;
    GridSize size;
    std::vector<float> values;

    std::span<const float> matrix(int head) const
    {
        return std::span(values).subspan(std::size_t(head % heads) * size.count(), size.count());
    }
};

/// One matrix on the way from an attention layer's input to its output.
struct AttentionStage {
    std::string name;
    GridSize size;
    int stride = 1; ///< `shown` has every stride-th row and column
    HeadMatrices shown;
};

/// What one attention layer did with one image.
struct AttentionPicture {
    std::string name;
    AttentionKind kind = AttentionKind::Self;
    GridSize pixels; ///< of the maps; a large image is pooled to this
    /// A row for each pixel, which sums to 1 over the pixels or the context tokens.
    HeadMatrices maps;
    /// X, Q, K, V, the two steps between them and the output, and the output.
    std::vector<AttentionStage> stages;
};

} // namespace vitrine
