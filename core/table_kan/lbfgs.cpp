#include "core/table_kan/lbfgs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace vitrine {
namespace {

using Vector = std::vector<double>;

struct Point {
    Vector x;
    Vector gradient;
    double value = 0;
};

/// A step s, and the change y in the gradient over it.
struct Secant {
    Vector s;
    Vector y;
    double sy = 0;
};

double dot(const Vector& a, const Vector& b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// a + factor · b
Vector plus(Vector a, double factor, const Vector& b)
{
    std::ranges::transform(a, b, a.begin(), [=](double u, double v) { return u + factor * v; });
    return a;
}

Point pointAt(const SmoothFunction& f, Vector x)
{
    Vector gradient(x.size());
    const double value = f(x, gradient);
    return {std::move(x), std::move(gradient), value};
}

/// The estimate of the inverse Hessian times q, by the two-loop recursion.
Vector inverseHessianTimes(const std::vector<Secant>& history, Vector q)
{
    Vector alpha(history.size());
    for (auto i = std::ssize(history) - 1; i >= 0; --i) {
        alpha[i] = dot(history[i].s, q) / history[i].sy;
        q = plus(std::move(q), -alpha[i], history[i].y);
    }
    const double scale = history.empty()
                             ? 1 / std::max(1.0, std::sqrt(dot(q, q)))
                             : history.back().sy / dot(history.back().y, history.back().y);
    std::ranges::for_each(q, [=](double& v) { v *= scale; });
    for (std::size_t i = 0; i < history.size(); ++i) {
        const double beta = dot(history[i].y, q) / history[i].sy;
        q = plus(std::move(q), alpha[i] - beta, history[i].s);
    }
    return q;
}

/// A point along -ascent that meets Wolfe's conditions, or at least is lower. The weak conditions
/// suit the kinks of the L1 penalties (Lewis and Overton 2013).
std::optional<Point> searchLine(const SmoothFunction& f, const Point& from, const Vector& ascent)
{
    constexpr double leastFall = 1e-4;
    constexpr double mostSlope = 0.9;
    constexpr int mostTrials = 20;
    const double fall = dot(from.gradient, ascent);
    std::optional<Point> lower;
    double tooShort = 0;
    double tooLong = INFINITY;
    double t = 1;
    for (int trial = 0; trial < mostTrials && fall > 0; ++trial) {
        auto point = pointAt(f, plus(from.x, -t, ascent));
        const double rise = point.value - from.value;
        if (!(rise < -leastFall * t * fall)) {
            tooLong = t;
        } else if (dot(point.gradient, ascent) <= mostSlope * fall) {
            return point;
        } else {
            tooShort = t;
            lower = std::move(point);
        }
        if (tooShort == 0) {
            // The lowest point of the parabola through what is known.
            t *= std::isfinite(rise) ? std::clamp(t * fall / (2 * (rise + t * fall)), 0.1, 0.5)
                                     : 0.1;
        } else {
            t = std::isinf(tooLong) ? 4 * t : std::midpoint(tooShort, tooLong);
        }
    }
    return lower;
}

} // namespace

std::vector<double> descendByLbfgs(const SmoothFunction& f, std::vector<double> x, int iterations)
{
    auto point = pointAt(f, std::move(x));
    std::vector<Secant> history;
    for (int i = 0; i < iterations; ++i) {
        auto next = searchLine(f, point, inverseHessianTimes(history, point.gradient));
        if (!next) {
            break;
        }
        Secant secant{plus(next->x, -1, point.x), plus(next->gradient, -1, point.gradient)};
        secant.sy = dot(secant.s, secant.y);
        if (secant.sy > 0) {
            history.push_back(std::move(secant));
        }
        point = std::move(*next);
    }
    return std::move(point.x);
}

} // namespace vitrine
