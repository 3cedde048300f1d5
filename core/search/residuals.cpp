#include "core/search/residuals.h"

#include "core/base/indices.h"
#include "core/numeric/statistics.h"

#include <array>
#include <cmath>

namespace vitrine {
namespace {

std::vector<int> orderOf(std::span<const double> values)
{
    auto order = allIndices(static_cast<int>(values.size()));
    std::ranges::stable_sort(order, {}, [&](int r) { return values[r]; });
    return order;
}

/// From 0 to 1. Equal values share one.
std::vector<double> ranksOf(std::span<const double> values)
{
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    std::vector<double> ranks(values.size());
    std::ranges::transform(values, ranks.begin(), [&](double v) {
        return static_cast<double>(std::ranges::lower_bound(sorted, v) - sorted.begin()) /
               static_cast<double>(sorted.size());
    });
    return ranks;
}

/// For each of the first few hundred rows, the nearest other one by the ranks of its inputs.
std::vector<std::pair<int, int>> nearestPairs(const Matrix& x)
{
    constexpr int mostRows = 400;
    Matrix ranks(x.rows, x.columns);
    for (int c = 0; c < x.columns; ++c) {
        ranks.setColumn(c, ranksOf(x.column(c)));
    }
    std::vector<std::pair<int, int>> pairs;
    for (int r = 0; r < std::min(x.rows, mostRows); ++r) {
        std::pair nearest(double(INFINITY), r);
        for (int other = r + 1; other < x.rows; ++other) {
            double distance = 0;
            for (int c = 0; c < x.columns; ++c) {
                distance += std::abs(ranks(r, c) - ranks(other, c));
            }
            nearest = std::min(nearest, {distance, other});
        }
        if (nearest.second != r) {
            pairs.emplace_back(r, nearest.second);
        }
    }
    return pairs;
}

} // namespace

double dependence(std::span<const double> column, std::span<const double> values)
{
    constexpr int bins = 8;
    std::array<double, bins> sums{};
    std::array<double, bins> counts{};
    const auto ranks = ranksOf(values);
    const double centre = mean(ranks);
    for (std::size_t r = 0; const double place : ranksOf(column)) {
        const auto bin = static_cast<int>(bins * place);
        sums[bin] += ranks[r++] - centre;
        ++counts[bin];
    }
    return std::transform_reduce(
        sums.begin(), sums.end(), counts.begin(), 0.0, std::plus(),
        [](double sum, double count) { return sum * sum / std::max(1.0, count); });
}

bool areNoise(std::span<const double> residuals, const Measurements& data)
{
    constexpr double mostStandardErrors = 2.7;
    const auto ranks = ranksOf(residuals);
    const double centre = mean(ranks);
    const double variance = std::pow(deviation(ranks), 2);
    const auto areAlike = [&](const std::vector<std::pair<int, int>>& pairs) {
        double total = 0;
        for (const auto& [a, b] : pairs) {
            total += (ranks[a] - centre) * (ranks[b] - centre);
        }
        return total > mostStandardErrors * variance * std::sqrt(static_cast<double>(pairs.size()));
    };
    // χ² with 7 degrees of freedom passes this once in a thousand times.
    constexpr double mostDependence = 24.3;
    for (int v = 0; v < data.x.columns; ++v) {
        const auto column = data.x.column(v);
        const auto order = orderOf(column);
        std::vector<std::pair<int, int>> neighbours;
        for (std::size_t i = 1; i < order.size(); ++i) {
            neighbours.emplace_back(order[i - 1], order[i]);
        }
        if (areAlike(neighbours) || dependence(column, residuals) > mostDependence * variance) {
            return false;
        }
    }
    return data.x.columns == 1 || !areAlike(nearestPairs(data.x));
}

} // namespace vitrine
