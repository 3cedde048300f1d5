#include "core/numeric/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vitrine {

double mean(std::span<const double> values)
{
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double deviation(std::span<const double> values)
{
    const double centre = mean(values);
    double sum = 0;
    for (const double value : values) {
        sum += (value - centre) * (value - centre);
    }
    return std::sqrt(sum / static_cast<double>(values.size()));
}

Interval rangeOf(std::span<const double> values)
{
    const auto [low, high] = std::ranges::minmax(values);
    return {low, high};
}

Histogram histogram(std::span<const double> values, int bins)
{
    Histogram result{rangeOf(values), std::vector<double>(bins)};
    const double span = result.range.span();
    for (const double value : values) {
        const double position = span > 0 ? (value - result.range.low) / span : 0.5;
        ++result.counts[std::clamp(static_cast<int>(position * bins), 0, bins - 1)];
    }
    return result;
}

std::vector<double> quantiles(std::vector<double> values, int count)
{
    std::ranges::sort(values);
    auto result = evenlySpaced({0, static_cast<double>(values.size() - 1)}, count);
    for (double& position : result) {
        const auto below = static_cast<std::size_t>(position);
        const auto above = std::min(below + 1, values.size() - 1);
        position = std::lerp(values[below], values[above], position - static_cast<double>(below));
    }
    return result;
}

std::vector<double> evenlySpaced(Interval range, int count)
{
    std::vector<double> points(count);
    for (int i = 0; i < count; ++i) {
        points[i] = std::lerp(range.low, range.high, i / std::max(1.0, count - 1.0));
    }
    return points;
}

double median(std::vector<double> values)
{
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

double meanSquaredError(std::span<const double> predicted, std::span<const double> actual)
{
    double error = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        error += (predicted[i] - actual[i]) * (predicted[i] - actual[i]);
    }
    return error / static_cast<double>(actual.size());
}

std::vector<double> cauchyWeights(std::vector<double> squaredErrors)
{
    // (2.385 σ)², the usual choice, since the median squared error of a normal is 0.455 σ².
    const double scale = 12.5 * median(squaredErrors) + 1e-300;
    for (double& error : squaredErrors) {
        error = 1 / (1 + error / scale);
    }
    return squaredErrors;
}

void standardiseColumns(Matrix& matrix)
{
    for (int c = 0; c < matrix.columns; ++c) {
        auto column = matrix.column(c);
        const double centre = mean(column);
        const double spread = rangeOf(column).span() > 0 ? deviation(column) : INFINITY;
        std::ranges::for_each(column, [=](double& value) { value = (value - centre) / spread; });
        matrix.setColumn(c, column);
    }
}

std::vector<int> rowMaxima(const Matrix& scores)
{
    std::vector<int> columns(scores.rows);
    for (int r = 0; r < scores.rows; ++r) {
        const double* row = scores.row(r);
        columns[r] = static_cast<int>(std::max_element(row, row + scores.columns) - row);
    }
    return columns;
}

int countCorrect(const Matrix& scores, std::span<const int> labels)
{
    const auto guesses = rowMaxima(scores);
    return std::transform_reduce(guesses.begin(), guesses.end(), labels.begin(), 0, std::plus(),
                                 std::equal_to());
}

} // namespace vitrine
