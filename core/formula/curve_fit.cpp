#include "core/formula/curve_fit.h"

#include "core/base/indices.h"
#include "core/base/interruption.h"
#include "core/numeric/least_squares.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

constexpr int searchPoints = 40;
/// Fits whose R² is this close to 1 count as equally good.
constexpr double negligibleError = 1e-6;
/// A fit must hold a little beyond the points, where new inputs will fall.
constexpr Interval scaledCover{-1.002, 1.002};

/// Sets c and d by linear least squares, and returns R².
double fitOutputScale(SymbolicCurve& curve, std::span<const double> x, std::span<const double> y)
{
    const auto count = static_cast<double>(x.size());
    const auto& f = *curve.function;
    // Sums about the first point lose no precision when the values sit far from zero.
    const double f0 = f(curve.a * x[0] + curve.b).value;
    double sf = 0;
    double sy = 0;
    double sff = 0;
    double sfy = 0;
    double syy = 0;
    for (std::size_t i = 1; i < x.size(); ++i) {
        const double df = f(curve.a * x[i] + curve.b).value - f0;
        const double dy = y[i] - y[0];
        sf += df;
        sy += dy;
        sff += df * df;
        sfy += df * dy;
        syy += dy * dy;
    }
    sff -= sf * sf / count;
    sfy -= sf * sy / count;
    syy -= sy * sy / count;
    const bool varies = sff > 1e-14 * count * f0 * f0 && sff > 1e-24 && std::isfinite(sff);
    curve.c = varies ? sfy / sff : 0;
    curve.d = y[0] + sy / count - (varies ? curve.c * (f0 + sf / count) : 0);
    return syy > 0 ? std::min(1.0, (varies ? curve.c * sfy : 0) / syy) : 1;
}

/// Values of (a, b) to start from, for x in -1 .. 1.
std::vector<std::pair<double, double>> startingPoints(const Function& function)
{
    std::vector<std::pair<double, double>> points;
    switch (function.freedom) {
    case Function::Freedom::None:
        return {{1, 0}};
    case Function::Freedom::Shift:
        for (const double b : evenlySpaced({-1, 1}, 21)) {
            points.emplace_back(1, b);
        }
        for (const double gap : {0.004, 0.015, 0.05, 0.15, 0.4, 1.0, 2.5, 8.0}) {
            points.emplace_back(1, 1 + gap);
            points.emplace_back(-1, 1 + gap);
        }
        break;
    case Function::Freedom::Rate:
        for (const double a : {0.1, 0.3, 0.7, 1.3, 2.2, 4.0, 8.0, 16.0}) {
            points.emplace_back(a, 0);
            points.emplace_back(-a, 0);
        }
        break;
    case Function::Freedom::Both:
        for (const double a : {0.2, 0.45, 0.7, 0.95, 1.4, 2.2, 3.2, 4.4, 5.8, 7.5, 9.5, 12.0}) {
            for (const double place : evenlySpaced({-1, 1}, 7)) {
                const double reach = function.domain.high <= 1 ? 0.99 - a : std::max(1.3, 0.8 * a);
                points.emplace_back(a, place * reach);
            }
        }
        break;
    }
    return points;
}

/// The parameters are a and b; c and d follow from them (variable projection).
class ShapeProblem : public LeastSquaresProblem {
public:
    ShapeProblem(FunctionPtr function, std::span<const double> x, std::span<const double> y,
                 double margin)
        : m_function(std::move(function)), m_x(x), m_y(y), m_margin(margin),
          m_variation(std::pow(deviation(y), 2) * static_cast<double>(y.size()))
    {
    }

    double cost(std::span<const double> p) override
    {
        SymbolicCurve curve{m_function, p[0], p[1]};
        if (!curve.covers(scaledCover)) {
            return INFINITY;
        }
        const double r2 = fitOutputScale(curve, m_x, m_y);
        const double reach = 1 + 2 * m_margin;
        return m_margin == 0 || isCalm(curve, {-1, 1}, {-reach, reach}) ? m_variation * (1 - r2)
                                                                        : INFINITY;
    }

    NormalEquations linearise(std::span<const double> p) override
    {
        SymbolicCurve curve{m_function, p[0], p[1]};
        const double r2 = fitOutputScale(curve, m_x, m_y);
        const double byRate = m_function->freedom == Function::Freedom::Shift ? 0 : curve.c;
        const double byShift = m_function->freedom == Function::Freedom::Rate ? 0 : curve.c;
        NormalEquations all(4);
        for (std::size_t i = 0; i < m_x.size(); ++i) {
            const auto [value, slope] = (*m_function)(curve.a * m_x[i] + curve.b);
            all.add(std::array{byRate * slope * m_x[i], byShift * slope, value, 1.0},
                    curve.c * value + curve.d - m_y[i]);
        }
        // Eliminating d and then c leaves the curvature in a and b alone.
        auto& h = all.curvature;
        for (const int pivot : {3, 2}) {
            for (int i = 0; i < pivot && h(pivot, pivot) > 0; ++i) {
                for (int j = 0; j < pivot; ++j) {
                    h(i, j) -= h(i, pivot) * h(pivot, j) / h(pivot, pivot);
                }
            }
        }
        NormalEquations shape(2);
        shape.curvature.values = {h(0, 0), h(0, 1), h(1, 0), h(1, 1)};
        shape.gradient = {all.gradient[0], all.gradient[1]};
        shape.cost = m_variation * (1 - r2);
        return shape;
    }

private:
    FunctionPtr m_function;
    std::span<const double> m_x;
    std::span<const double> m_y;
    double m_margin;
    double m_variation;
};

double errorOf(const CurveFit& fit)
{
    return std::max(negligibleError, 1 - fit.r2);
}

} // namespace

bool isCalm(const SymbolicCurve& curve, Interval x, Interval wider)
{
    constexpr double mostGrowth = 10;
    constexpr double harmlessSwing = 1;
    const auto swingOver = [&](Interval range) {
        auto values = evenlySpaced(range, 9);
        std::ranges::transform(values, values.begin(), std::cref(curve));
        return rangeOf(values).span();
    };
    return curve.covers(wider) && swingOver(wider) <= mostGrowth * swingOver(x) + harmlessSwing;
}

CurveFitter::CurveFitter(std::vector<double> x, std::vector<double> y, double margin)
    : m_x(std::move(x)), m_y(std::move(y)), m_range(rangeOf(m_x)), m_margin(margin)
{
    if (m_range.span() <= 0) {
        m_range = {m_range.low - 1, m_range.high + 1};
    }
    auto order = allIndices(static_cast<int>(m_x.size()));
    const auto xOf = [&](int i) { return m_x[i]; };
    std::ranges::sort(order, {}, xOf);
    order.erase(std::ranges::unique(order, {}, xOf).begin(), order.end());
    const int distinct = static_cast<int>(order.size());
    for (const double place : evenlySpaced({0, distinct - 1.0}, std::min(distinct, searchPoints))) {
        const int i = order[std::lround(place)];
        m_fewX.push_back(2 * (m_x[i] - m_range.low) / m_range.span() - 1);
        m_fewY.push_back(m_y[i]);
    }
}

std::optional<CurveFit> CurveFitter::fit(const FunctionPtr& function) const
{
    stopIfInterrupted();
    ShapeProblem problem(function, m_fewX, m_fewY, m_margin);
    LevenbergMarquardt search;
    double lowest = INFINITY;
    for (const auto& [a, b] : startingPoints(*function)) {
        if (const double cost = problem.cost(std::array{a, b}); cost < lowest) {
            lowest = cost;
            search.parameters = {a, b};
        }
    }
    if (search.parameters.empty()) {
        return std::nullopt;
    }
    if (function->freedom != Function::Freedom::None) {
        search.minimise(problem, 12, 1e-3);
    }
    auto curve = SymbolicCurve{function, search.parameters[0], search.parameters[1]}.ofUnscaled(
        m_range.at(0.5), m_range.span() / 2);
    const double r2 = fitOutputScale(curve, m_x, m_y);
    return std::isfinite(r2 + curve.c + curve.d) ? std::optional(CurveFit{curve, r2})
                                                 : std::nullopt;
}

std::vector<CurveFit> CurveFitter::rank(const Functions& functions) const
{
    std::vector<CurveFit> fits;
    for (const auto& function : functions) {
        if (auto found = fit(function)) {
            fits.push_back(std::move(*found));
        }
    }
    std::ranges::stable_sort(fits, {}, [](const CurveFit& fit) {
        return std::pair(std::round(errorOf(fit) / negligibleError),
                         fit.curve.function->complexity);
    });
    return fits;
}

std::vector<CurveFit> preferringSimple(std::vector<CurveFit> fits)
{
    // One more step of complexity has to cut the error to a third.
    std::ranges::stable_sort(fits, {}, [](const CurveFit& fit) {
        return std::log(errorOf(fit) + 1e-5) + std::log(3.0) * fit.curve.function->complexity;
    });
    return fits;
}

} // namespace vitrine
