#pragma once

#include "core/curves/measurements.h"

#include <cmath>

namespace vitrine {

/// How much each row's error counts in a fit. As it comes, it is ordinary least squares.
struct Weighting {
    /// A row's error is taken to grow as √(value² + knee²): 0 makes errors relative.
    double knee = INFINITY;
    bool byErrors = false; ///< by Measurements::errors
    bool robust = false;   ///< rows far off the fit count for little (Cauchy's loss)

    bool dependsOnTheFit() const { return std::isfinite(knee) || robust; }
    /// What a row's variance is proportional to, where the formula has this value.
    double varianceAt(double value) const;
    /// One for each row, where the fit has these values. Before there is a fit, pass the targets.
    std::vector<double> weights(const Measurements& data, std::span<const double> fitted) const;

    /// "ordinary least squares"
    std::string name() const;
};

} // namespace vitrine
