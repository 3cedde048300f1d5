#include "core/numeric/periodogram.h"

#include "core/base/indices.h"
#include "core/numeric/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vitrine {

std::vector<double> strongestFrequencies(std::span<const double> x, std::span<const double> y,
                                         int count)
{
    constexpr int oversampling = 6;
    const auto range = rangeOf(x);
    if (!(range.span() > 0)) {
        return {};
    }
    const double meanX = mean(x);
    const double meanY = mean(y);
    double covariance = 0;
    double variance = 0;
    for (std::size_t r = 0; r < x.size(); ++r) {
        covariance += (x[r] - meanX) * (y[r] - meanY);
        variance += (x[r] - meanX) * (x[r] - meanX);
    }
    std::vector<double> sorted(x.begin(), x.end());
    std::ranges::sort(sorted);
    const auto distinct = std::ranges::unique(sorted).begin() - sorted.begin();

    // Up to half a turn between neighbours. Each row's phase turns by a fixed angle at each step.
    const double step = 2 * std::numbers::pi / (oversampling * range.span());
    const int steps = static_cast<int>(oversampling * (distinct - 1) / 2);
    std::vector<double> real(x.size());
    std::vector<double> imaginary(x.size());
    std::vector<double> cosines(x.size());
    std::vector<double> sines(x.size());
    for (std::size_t r = 0; r < x.size(); ++r) {
        real[r] = y[r] - meanY - covariance / variance * (x[r] - meanX);
        cosines[r] = std::cos(step * (x[r] - meanX));
        sines[r] = std::sin(step * (x[r] - meanX));
    }
    std::vector<double> power(steps + 2);
    for (int k = 1; k <= steps; ++k) {
        double realSum = 0;
        double imaginarySum = 0;
        for (std::size_t r = 0; r < x.size(); ++r) {
            const double turned = real[r] * cosines[r] - imaginary[r] * sines[r];
            imaginarySum += imaginary[r] = real[r] * sines[r] + imaginary[r] * cosines[r];
            realSum += real[r] = turned;
        }
        power[k] = realSum * realSum + imaginarySum * imaginarySum;
    }
    auto peaks = allIndices(steps, 1);
    std::erase_if(peaks, [&](int k) { return power[k] < power[k - 1] || power[k] < power[k + 1]; });
    std::ranges::stable_sort(peaks, std::greater(), [&](int k) { return power[k]; });
    std::vector<double> frequencies(std::min<std::size_t>(count, peaks.size()));
    std::ranges::transform(std::span(peaks).first(frequencies.size()), frequencies.begin(),
                           [&](int k) { return k * step; });
    return frequencies;
}

} // namespace vitrine
