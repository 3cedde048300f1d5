#pragma once

#include "core/kan/network.h"
#include "core/kan/options.h"

/// The terms of Penalties for one layer, and their slopes.
namespace vitrine {

/// L1 and entropy, from each edge's mean |φ|: [inputs, sums]. Those become the slopes by them.
double penaliseMagnitudes(const Penalties& penalties, const KanLayer& layer, Matrix& magnitudes);

/// The two on the coefficients. Adds their slopes to `slopes`, which is shaped like those.
double penaliseCoefficients(const Penalties& penalties, const KanLayer& layer, Matrix& slopes);

inline double signOf(double value)
{
    return value == 0 ? 0 : std::copysign(1.0, value);
}

} // namespace vitrine
