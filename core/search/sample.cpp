#include "core/search/sample.h"

#include "core/numeric/statistics.h"

#include <algorithm>

namespace vitrine {
namespace {

/// The geometric mean of the sizes that are not zero.
double typicalSize(std::span<const double> values)
{
    std::vector<double> logarithms;
    for (const double value : values) {
        if (value != 0) {
            logarithms.push_back(std::log(std::abs(value)));
        }
    }
    return logarithms.empty() ? 1 : std::exp(mean(logarithms));
}

} // namespace

ColumnScales::ColumnScales(const Matrix& x, std::span<const double> y) : target(typicalSize(y))
{
    for (int c = 0; c < x.columns; ++c) {
        const auto column = x.column(c);
        const bool negative = std::ranges::min(column) < 0;
        inputs.push_back(negative ? std::hypot(mean(column), deviation(column))
                                  : typicalSize(column));
        // A tiny free exponent would turn a column that is often 0 into a switch, which no longer
        // fits once it is evaluated exactly.
        const bool oftenZero = 3 * std::ranges::count(column, 0.0) > std::ssize(column);
        reachesZero.push_back(std::ranges::count(column, 0.0) > 0);
        takesWholePowers.push_back(
            negative || oftenZero ||
            std::ranges::all_of(column, [](double v) { return v == 0 || v == 1; }));
    }
}

ErrorScale ErrorScale::fittedTo(std::span<const double> predicted, std::span<const double> actual)
{
    constexpr double normalSquaredMedian = 0.455;
    // Among errors that are all tiny, the larger ones are misfit or rounding and not bad rows.
    constexpr double tiny = 1e-3;
    const auto count = static_cast<double>(actual.size());
    const bool oneSign = std::ranges::min(actual) > 0 || std::ranges::max(actual) < 0;
    const auto errorsUnder = [&](const ErrorScale& scale) {
        std::vector<double> squares(actual.size());
        std::ranges::transform(predicted, actual, squares.begin(), [&](double p, double a) {
            return std::pow(scale.residual(p, a), 2);
        });
        return squares;
    };
    ErrorScale best;
    double lowest = INFINITY;
    for (const double knee : {double(INFINITY), 4.0, 1.0, oneSign ? 1e-6 : 0.25}) {
        ErrorScale scale{knee};
        const auto squares = errorsUnder(scale);
        const double usual = median(squares) / normalSquaredMedian;
        const double leastOutlier = tiny * std::min(1.0, knee);
        if (count >= 30 &&
            std::ranges::count_if(squares, [=](double s) { return s > 64 * usual; }) >
                0.005 * count &&
            usual > leastOutlier * leastOutlier) {
            scale.outlier = std::exp2(std::round(std::log2(2 * std::sqrt(usual))));
        }
        // The negative log-likelihood, with the density of each value under the change of scale.
        double cost =
            count / 2 * std::log(mean(errorsUnder(scale)) + 1e-300) + (std::isinf(knee) ? 0 : 2);
        for (std::size_t r = 0; r < actual.size(); ++r) {
            cost -= std::log(scale.slope(actual[r], predicted[r]));
        }
        if (cost < lowest) {
            lowest = cost;
            best = scale;
        }
    }
    return best;
}

Sample::Sample(const Matrix& x, std::span<const double> y, std::span<const double> rowWeights,
               int count, const ColumnScales& scales, const ErrorScale& errorScale)
    : rows(std::min(count, x.rows)), takesWholePowers(scales.takesWholePowers), scale(errorScale)
{
    constexpr int widestVector = 16;
    // Small enough that any positive power of it is as good as zero.
    constexpr double logOfZero = -150;
    auto& [doubles, singles] = m_columns;
    doubles.length = (rows + widestVector - 1) / widestVector * widestVector;
    for (int c = 0; c < x.columns; ++c) {
        for (int r = 0; r < doubles.length; ++r) {
            const double value = x(r < rows ? r : 0, c) / scales.inputs[c];
            doubles.inputs.push_back(value);
            doubles.logarithms.push_back(value != 0 ? std::log(std::abs(value)) : logOfZero);
        }
    }
    for (int r = 0; r < rows; ++r) {
        target.push_back(y[r] / scales.target);
        doubles.warpedTarget.push_back(scale.warped(target.back()));
    }
    const ErrorScale unwarped{INFINITY, scale.outlier};
    const double centre = mean(doubles.warpedTarget);
    variation = 1e-300;
    for (int r = 0; r < rows; ++r) {
        variation +=
            rowWeights[r] * std::pow(unwarped.residual(centre, doubles.warpedTarget[r]), 2);
    }
    for (int r = 0; r < rows; ++r) {
        doubles.weights.push_back(std::sqrt(rowWeights[r] / variation));
    }
    doubles.warpedTarget.resize(doubles.length);
    doubles.weights.resize(doubles.length);

    const auto range = rangeOf(target);
    fitsInFloats = std::max(-range.low, range.high) < 1e15 * std::min(1.0, scale.knee);
    const auto narrowed = [](const std::vector<double>& v) {
        return std::vector<float>(v.begin(), v.end());
    };
    singles = {doubles.length, narrowed(doubles.inputs), narrowed(doubles.logarithms),
               narrowed(doubles.warpedTarget), narrowed(doubles.weights)};
}

} // namespace vitrine
