#pragma once

#include <cstddef>

namespace vitrine {

/// softmax(Q Kᵀ / √size) V for inference, by FlashAttention's running softmax (Dao et al. 2022).
/// Q and the output are [batch, queries, heads, size]; K and V are [batch, heads, keys, size].
struct FlashAttention {
    std::ptrdiff_t batch = 0;
    std::ptrdiff_t heads = 0;
    std::ptrdiff_t queries = 0;
    std::ptrdiff_t keys = 0;
    std::ptrdiff_t size = 0;
    const float* q = nullptr;
    const float* k = nullptr;
    const float* v = nullptr;
    float* output = nullptr;
};

void attend(const FlashAttention& job);

} // namespace vitrine
