#pragma once

#include "core/curves/measurements.h"

namespace vitrine {

/// One variable less another, as of two positions, angles or temperatures.
struct Difference {
    int first = 0;
    int second = 0;
};

/// The pairs of numeric variables that seem to act only through their difference: wherever the
/// target rises with one, it falls as steeply with the other. No variable is in two pairs.
std::vector<Difference> likelyDifferences(const Measurements& data);

} // namespace vitrine
