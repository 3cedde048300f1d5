#pragma once

#include <cstddef>

namespace vitrine {

/// C = A B + bias, for the small matrices on which a BLAS call spends most of its time packing.
struct SmallProduct {
    std::ptrdiff_t rows = 0;
    std::ptrdiff_t depth = 0;
    std::ptrdiff_t columns = 0;
    const float* a = nullptr; ///< [rows, depth], or [depth, rows] if `aTransposed`
    bool aTransposed = false;
    const float* b = nullptr; ///< [depth, columns], or [columns, depth] if `bTransposed`
    bool bTransposed = false;
    const float* bias = nullptr; ///< [columns]; optional
    float* c = nullptr;          ///< [rows, columns]
};

void multiplySmall(const SmallProduct& job);

} // namespace vitrine
