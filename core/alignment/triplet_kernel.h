#pragma once

#include <cstddef>
#include <cstdint>

namespace vitrine {

struct TripletRows {
    const float* x = nullptr; ///< [items, width]
    std::ptrdiff_t width = 0;
    const std::int64_t* places = nullptr; ///< [count, 3], in the rows of x
    std::ptrdiff_t count = 0;
};

/// similarities: [count, 3]
void tripletForward(const TripletRows& rows, float* similarities);
/// Adds to gradX.
void tripletBackward(const TripletRows& rows, const float* gradSimilarities, float* gradX);

} // namespace vitrine
