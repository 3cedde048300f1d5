#pragma once

#include "core/numeric/matrix.h"

#include <cmath>

namespace vitrine {

/// The search divides every column by a typical size, so that its constants are near 1.
struct ColumnScales {
    std::vector<double> inputs;
    std::vector<bool> takesWholePowers; ///< for an input that can be negative, or is often 0
    double target = 1;

    ColumnScales(const Matrix& x, std::span<const double> y);
    int count() const { return static_cast<int>(inputs.size()); }
};

/// How errors are measured. Values far above `knee` are compared by their ratio and those below it
/// by their difference; then errors far above `outlier` count only by their logarithm.
struct ErrorScale {
    double knee = INFINITY;
    double outlier = INFINITY;

    double warped(double y) const { return softened(y, knee); }
    double residual(double predicted, double actual) const
    {
        return softened(warped(predicted) - warped(actual), outlier);
    }
    double slope(double predicted, double actual) const
    {
        return softenedSlope(predicted, knee) *
               softenedSlope(warped(predicted) - warped(actual), outlier);
    }

    /// The scale under which these errors are likeliest.
    static ErrorScale fittedTo(std::span<const double> predicted, std::span<const double> actual);
    bool operator==(const ErrorScale&) const = default;

private:
    static double softened(double v, double bend)
    {
        return std::isinf(bend) ? v : bend * std::asinh(v / bend);
    }
    static double softenedSlope(double v, double bend) { return 1 / std::hypot(1, v / bend); }
};

/// Rows in those units, column by column, padded to whole vectors with rows of weight 0.
struct Sample {
    int rows = 0;
    int padded = 0;
    Matrix inputs;     ///< [inputs, padded]
    Matrix logarithms; ///< of the inputs that take any power
    std::vector<bool> takesWholePowers;
    std::vector<double> target;
    std::vector<double> warpedTarget;
    std::vector<double> weights;
    ErrorScale scale;
    double variation = 1; ///< the squared error of the best constant

    Sample(const Matrix& x, std::span<const double> y, std::span<const double> rowWeights,
           int count, const ColumnScales& scales, const ErrorScale& errorScale);
};

} // namespace vitrine
