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
    : rows(std::min(count, x.rows)), padded((rows + 7) / 8 * 8), inputs(x.columns, padded),
      logarithms(x.columns, padded), takesWholePowers(scales.takesWholePowers), scale(errorScale)
{
    // Small enough that any positive power of it is as good as zero.
    constexpr double logOfZero = -150;
    for (int r = 0; r < padded; ++r) {
        const int source = r < rows ? r : 0;
        for (int c = 0; c < x.columns; ++c) {
            inputs(c, r) = x(source, c) / scales.inputs[c];
            logarithms(c, r) = inputs(c, r) > 0 ? std::log(inputs(c, r)) : logOfZero;
        }
        target.push_back(y[source] / scales.target);
        warpedTarget.push_back(scale.warped(target.back()));
        weights.push_back(r < rows ? std::sqrt(rowWeights[r]) : 0);
    }
    const ErrorScale unwarped{INFINITY, scale.outlier};
    const double centre = mean(std::span(warpedTarget).first(rows));
    variation = 1e-300;
    for (int r = 0; r < rows; ++r) {
        variation += std::pow(weights[r] * unwarped.residual(centre, warpedTarget[r]), 2);
    }
}

} // namespace vitrine
