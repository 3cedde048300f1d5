#pragma once

#include "core/kan/spline_shape.h"
#include "core/numeric/statistics.h"

namespace vitrine {

/// How an untrained KAN is made, but for its widths.
struct KanForm {
    SplineShape spline;
    int products = 0; ///< how many nodes of each hidden layer multiply two sums
    Interval gridRange{-1, 1};
};

/// For each layer, with m = mean |φ| over the span of the edge's grid, and p = m / Σ m:
/// λ (l1 Σ m - entropy Σ p log₂ p + coef Σ mean |c| + coefDiff Σ mean |Δc|)   (Liu et al. 2024)
struct Penalties {
    double lambda = 0;
    double l1 = 1;
    double entropy = 2;
    double coef = 0;
    double coefDiff = 0;
    /// L1 presses `smallFactor` times as hard on the part of m below `smallMagnitude`.
    double smallMagnitude = 1e-16;
    double smallFactor = 1;

    /// These keep the quotients and the logarithm finite.
    static constexpr double leastSpan = 1e-4;
    static constexpr double leastTotal = 1e-12;
    static constexpr double leastShare = 1e-4;

    bool operator==(const Penalties&) const = default;
};

/// What training does to any KAN, whatever its data and its optimiser.
struct KanTraining {
    Penalties penalties;
    int gridUpdateEvery = 0; ///< in steps; 0 for never
    double gridEvenness = 1; ///< as GridPlacement::evenness
    bool trainsBaseScales = true;
    bool trainsSplineScales = true;
    bool trainsBiases = true;

    bool updatesGridsAt(std::int64_t step) const
    {
        return gridUpdateEvery > 0 && step % gridUpdateEvery == 0;
    }
};

} // namespace vitrine
