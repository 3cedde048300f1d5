#pragma once

#include "core/numeric/matrix.h"

#include <cmath>
#include <tuple>

namespace vitrine {

/// The search divides every column by a typical size, so that its constants are near 1.
struct ColumnScales {
    std::vector<double> inputs;
    std::vector<bool> takesWholePowers; ///< for an input that can be negative, or is often 0
    std::vector<bool> reachesZero;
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

/// A sample's columns, padded to whole vectors with rows of weight 0.
template <class T>
struct PaddedColumns {
    int length = 0;
    std::vector<T> inputs;
    std::vector<T> logarithms; ///< of the inputs' sizes
    std::vector<T> warpedTarget;
    std::vector<T> weights; ///< of the residuals, such that the best constant has a loss of 1

    const T* input(int i) const { return inputs.data() + std::ptrdiff_t(i) * length; }
    const T* logarithm(int i) const { return logarithms.data() + std::ptrdiff_t(i) * length; }
};

/// Rows in those units.
struct Sample {
    int rows = 0;
    std::vector<bool> takesWholePowers;
    std::vector<double> target;
    ErrorScale scale;
    double variation = 1; ///< the squared error of the best constant
    bool fitsInFloats = true;

    Sample(const Matrix& x, std::span<const double> y, std::span<const double> rowWeights,
           int count, const ColumnScales& scales, const ErrorScale& errorScale);

    int inputCount() const { return static_cast<int>(takesWholePowers.size()); }
    template <class T>
    const PaddedColumns<T>& columns() const
    {
        return std::get<PaddedColumns<T>>(m_columns);
    }

private:
    std::tuple<PaddedColumns<double>, PaddedColumns<float>> m_columns;
};

} // namespace vitrine
