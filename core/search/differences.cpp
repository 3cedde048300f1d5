#include "core/search/differences.h"

#include "core/numeric/linear_algebra.h"
#include "core/numeric/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace vitrine {
namespace {

constexpr int leastRows = 40;
constexpr int mostRows = 400;
/// The most imbalance of a pair that is worth a search of its own.
constexpr double mostImbalance = 0.25;
constexpr double marginOverRatio = 0.6;

/// [rows, inputs] slopes of a smooth fit to `y`: kernel ridge regression with the kernel
/// exp(-|a - b|² / inputs) + a·b, on standardised inputs `z`.
Matrix slopesOfSmoothFit(const Matrix& z, std::span<const double> y)
{
    constexpr double ridge = 0.02;
    Matrix near(z.rows, z.rows);
    Matrix kernel(z.rows, z.rows);
    for (int a = 0; a < z.rows; ++a) {
        for (int b = 0; b <= a; ++b) {
            double distance = 0;
            double dot = 0;
            for (int c = 0; c < z.columns; ++c) {
                distance += (z(a, c) - z(b, c)) * (z(a, c) - z(b, c));
                dot += z(a, c) * z(b, c);
            }
            near(a, b) = near(b, a) = std::exp(-distance / z.columns);
            kernel(a, b) = kernel(b, a) = near(a, b) + dot + (a == b ? ridge : 0);
        }
    }
    Matrix target(z.rows, 1);
    std::ranges::transform(y, target.values.begin(),
                           [centre = mean(y)](double v) { return v - centre; });
    const auto weights = solvePositive(kernel, target).value_or(Matrix(z.rows, 1));
    Matrix slopes(z.rows, z.columns);
    for (int a = 0; a < z.rows; ++a) {
        for (int b = 0; b < z.rows; ++b) {
            const double pull = 2 * near(a, b) / z.columns;
            for (int c = 0; c < z.columns; ++c) {
                slopes(a, c) += weights(b, 0) * (z(b, c) + pull * (z(b, c) - z(a, c)));
            }
        }
    }
    return slopes;
}

/// The target's slope by each column of `x`, at each row. The fit is made on scales that draw in
/// the long tails of the target and of the inputs.
Matrix slopesOf(const Matrix& x, std::vector<double> y)
{
    auto sizes = y;
    std::ranges::for_each(sizes, [](double& v) { v = std::abs(v); });
    std::ranges::for_each(y, [knee = median(sizes) / 3](double& v) { v = std::asinh(v / knee); });
    auto z = x;
    auto stretch = x; // dz / dx
    for (int c = 0; c < x.columns; ++c) {
        auto column = x.column(c);
        const auto range = rangeOf(column);
        const bool isSkewed = range.low > 0 && median(column) < 0.3 * range.high;
        if (isSkewed) {
            std::ranges::for_each(column, [](double& v) { v = std::log(v); });
        }
        const double centre = mean(column);
        const double spread = rangeOf(column).span() > 0 ? deviation(column) : 1;
        for (int r = 0; r < x.rows; ++r) {
            z(r, c) = (column[r] - centre) / spread;
            stretch(r, c) = 1 / spread / (isSkewed ? x(r, c) : 1);
        }
    }
    auto slopes = slopesOfSmoothFit(z, y);
    std::ranges::transform(slopes.values, stretch.values, slopes.values.begin(), std::multiplies());
    return slopes;
}

/// |a + b|² / |a - b|² for two columns: 0 if they cancel, and about 1 if they are unrelated.
double imbalanceOf(const Matrix& slopes, int a, int b)
{
    double together = 0;
    double apart = 0;
    for (int r = 0; r < slopes.rows; ++r) {
        together += std::pow(slopes(r, a) + slopes(r, b), 2);
        apart += std::pow(slopes(r, a) - slopes(r, b), 2);
    }
    return together / apart;
}

} // namespace

std::vector<Difference> likelyDifferences(const Measurements& data)
{
    const auto numeric = data.numericVariables();
    if (numeric.size() < 2 || data.rows() < leastRows) {
        return {};
    }
    const auto rows = data.sampled(mostRows);
    const auto x = rows.x.withColumns(numeric);
    const auto slopes = slopesOf(x, rows.y);
    auto logSlopes = slopes;
    std::ranges::transform(slopes.values, x.values, logSlopes.values.begin(), std::multiplies());

    std::multimap<double, Difference> pairs;
    for (int b = 0; b < x.columns; ++b) {
        for (int a = 0; a < b; ++a) {
            // Over a narrow range a ratio passes for a difference, but cancels better as a ratio.
            if (const double imbalance = imbalanceOf(slopes, a, b);
                imbalance < mostImbalance &&
                imbalance < marginOverRatio * imbalanceOf(logSlopes, a, b)) {
                pairs.emplace(imbalance, Difference{numeric[a], numeric[b]});
            }
        }
    }
    std::vector<Difference> chosen;
    std::set<int> taken;
    for (const auto& [imbalance, pair] : pairs) {
        if (!taken.contains(pair.first) && !taken.contains(pair.second)) {
            taken.insert({pair.first, pair.second});
            chosen.push_back(pair);
        }
    }
    return chosen;
}

} // namespace vitrine
