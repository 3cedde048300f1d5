#include "core/curves/weighting.h"

#include "core/numeric/statistics.h"

#include <fmt/format.h>

#include <algorithm>

namespace vitrine {

double Weighting::varianceAt(double value) const
{
    return std::isinf(knee) ? 1 : value * value + knee * knee;
}

std::vector<double> Weighting::weights(const Measurements& data,
                                       std::span<const double> fitted) const
{
    std::vector<double> all(data.rows());
    std::vector<double> squares(data.rows());
    for (int r = 0; r < data.rows(); ++r) {
        // A curve that passes through 0 beside a row must not give that row all the weight.
        const double value = std::max(std::abs(fitted[r]), std::abs(data.y[r]) / 3);
        all[r] = 1 / (varianceAt(value) * (byErrors ? data.errors[r] * data.errors[r] : 1));
        squares[r] = all[r] * std::pow(fitted[r] - data.y[r], 2);
    }
    if (robust) {
        std::ranges::transform(all, cauchyWeights(squares), all.begin(), std::multiplies());
    }
    return all;
}

std::string Weighting::name() const
{
    const auto errors = byErrors           ? std::string(" weighted by the rows' errors")
                        : std::isinf(knee) ? ""
                        : knee == 0
                            ? " on relative errors"
                            : fmt::format(" on errors that are relative above {:.2g}", knee);
    return (robust           ? "robust least squares"
            : errors.empty() ? "ordinary least squares"
                             : "least squares") +
           errors;
}

} // namespace vitrine
