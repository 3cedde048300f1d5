#pragma once

#include "core/base/compute.h"

#include <vector>

namespace vitrine {

constexpr int maxWidth = 4096; ///< of a hidden layer

/// Throws if training a dense network of these widths would not fit in memory.
inline void requireRoomFor(const std::vector<int>& widths, int valuesPerEdge, int batchSize)
{
    // The weights, their gradient and two moments, and again in checkpoints and plain copies.
    constexpr double copies = 12;
    double values = 0;
    for (std::size_t l = 0; l + 1 < widths.size(); ++l) {
        values += copies * widths[l] * widths[l + 1] * valuesPerEdge + 3.0 * batchSize * widths[l];
    }
    requireMemory(values * sizeof(double), "Training this model");
}

} // namespace vitrine
