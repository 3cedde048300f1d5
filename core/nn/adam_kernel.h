#pragma once

#include <cstddef>

namespace vitrine {

/// m ← β₁ m + (1 − β₁) g;  v ← β₂ v + (1 − β₂) g²;  w ← w − rate · m / (√v · gain + ε)
struct AdamUpdate {
    float firstShare = 0;  ///< 1 − β₁
    float secondShare = 0; ///< 1 − β₂
    float rate = 0;        ///< with the first moment's bias corrected
    float gain = 0;        ///< which corrects the second's
    float epsilon = 0;
};

void applyAdam(const AdamUpdate& update, std::ptrdiff_t count, const float* gradient, float* first,
               float* second, float* weights);

} // namespace vitrine
