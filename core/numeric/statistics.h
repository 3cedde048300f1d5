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
double median(std::vector<double> values);
Interval rangeOf(std::span<const double> values);
Histogram histogram(std::span<const double> values, int bins);
/// `count` evenly spaced quantiles, from the least value to the greatest.
std::vector<double> quantiles(std::vector<double> values, int count);

/// `count` evenly spaced points, both ends included.
std::vector<double> evenlySpaced(Interval range, int count);

double meanSquaredError(std::span<const double> predicted, std::span<const double> actual);

/// For iteratively reweighted least squares under Cauchy's loss: near 1 for usual errors, and near
/// 0 for those far above the median.
std::vector<double> cauchyWeights(std::vector<double> squaredErrors);

/// The t that Student's distribution exceeds in size with probability 1 - level.
double studentQuantile(double level, double degreesOfFreedom);

/// Gives each column mean 0, and deviation 1 unless it is constant.
void standardiseColumns(Matrix& matrix);

/// The column of each row's largest value.
std::vector<int> rowMaxima(const Matrix& scores);
/// How many rows have their largest value in the column that their label names.
int countCorrect(const Matrix& scores, std::span<const int> labels);

} // namespace vitrine
