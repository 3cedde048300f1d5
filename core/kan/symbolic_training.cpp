#include "core/kan/symbolic_training.h"

#include "core/formula/curve_fit.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

std::array<double, 4> paceOfConstants(const SymbolicCurve& curve, std::span<const double> x)
{
    double byA = 1;
    double byB = 1;
    double byC = 1;
    for (const double input : x) {
        const auto [value, slope] = (*curve.function)(curve.a * input + curve.b);
        byA = std::max(byA, std::abs(curve.c * slope * input));
        byB = std::max(byB, std::abs(curve.c * slope));
        byC = std::max(byC, std::abs(value));
    }
    return {1 / byA, 1 / byB, 1 / byC, 1};
}

SymbolicCurve calmed(const SymbolicCurve& curve, std::span<const double> x)
{
    constexpr double margin = 0.25;
    // A node that hardly varies over a batch still moves as a whole from one step to the next.
    constexpr double leastSpan = 0.2;
    const auto seen = rangeOf(x);
    const double padding = std::max(0.0, leastSpan - seen.span()) / 2;
    const Interval range{seen.low - padding, seen.high + padding};
    if (!std::isfinite(range.span()) ||
        isCalm(curve, seen, {range.at(-margin), range.at(1 + margin)})) {
        return curve;
    }
    // The outermost few inputs may be past a pole already, so the curve is taken as level there.
    std::vector inputs(x.begin(), x.end());
    const auto marks = quantiles(inputs, 41);
    inputs.insert(inputs.end(), {range.low, range.high});
    std::vector<double> y(inputs.size());
    std::ranges::transform(inputs, y.begin(), [&](double input) {
        return curve(std::clamp(input, marks[1], marks[marks.size() - 2]));
    });
    // With room to spare, so that the next batch does not call for another fit.
    const auto fit = CurveFitter(inputs, y, 2 * margin).fit(curve.function);
    return fit ? fit->curve : curve;
}

} // namespace vitrine
