#pragma once

#include "core/numeric/matrix.h"

#include <span>
#include <vector>

namespace vitrine {

struct Interval {
    double low = 0;
    double high = 0;

    double span() const { return high - low; }
    double at(double fraction) const { return low + fraction * span(); }
    bool contains(double x) const { return x >= low && x <= high; }
    bool operator==(const Interval&) const = default;
};

struct Histogram {
    Interval range;
    std::vector<double> counts;
};

/// These take at least one value, and no NaN.
double mean(std::span<const double> values);
double deviation(std::span<const double> values);
Interval rangeOf(std::span<const double> values);
Histogram histogram(std::span<const double> values, int bins);
/// `count` evenly spaced quantiles, from the least value to the greatest.
std::vector<double> quantiles(std::vector<double> values, int count);

/// `count` evenly spaced points, both ends included.
std::vector<double> evenlySpaced(Interval range, int count);

/// The share of the variance of `actual` that `predicted` explains.
double rSquared(std::span<const double> predicted, std::span<const double> actual);

/// The column of each row's largest value.
std::vector<int> rowMaxima(const Matrix& scores);
/// How many rows have their largest value in the column that their label names.
int countCorrect(const Matrix& scores, std::span<const int> labels);

} // namespace vitrine
