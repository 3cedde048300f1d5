#include "core/curves/multi_start.h"

namespace vitrine {
namespace {

using Point = VariableProjection::Point;

std::ptrdiff_t negativesIn(const Point& point)
{
    return std::ranges::count_if(point.values, [](double value) { return value < 0; });
}

} // namespace

bool isBetter(const Point& a, const Point& b)
{
    const bool fitAlike = std::abs(a.cost - b.cost) < 1e-5 * std::min(a.cost, b.cost);
    return fitAlike && negativesIn(a) != negativesIn(b) ? negativesIn(a) < negativesIn(b)
                                                        : a.cost < b.cost;
}

Point bestOfManyStarts(const Formula& formula, const Measurements& data,
                       std::span<const double> weights, const Landmarks& landmarks, Effort effort,
                       Random& random)
{
    VariableProjection problem(formula, data, weights);
    const bool isOpen = std::ranges::any_of(
        problem.nonlinear(), [&](int k) { return std::isnan(formula.constants[k].value); });
    std::vector<Point> points(isOpen ? effort.draws : 1);
    for (auto& point : points) {
        point = problem.projected(randomStart(formula, problem.linear(), data, landmarks, random));
    }
    const auto descendBest = [&](int count, int steps, double tolerance) {
        std::ranges::stable_sort(points, {}, &Point::cost);
        const auto repeats = std::ranges::unique(
            points, [](const Point& a, const Point& b) { return b.cost <= a.cost * (1 + 1e-7); });
        points.erase(repeats.begin(), repeats.end());
        points.resize(std::min<std::size_t>(points.size(), count));
        for (auto& point : points) {
            point = problem.descended(std::move(point.values), steps, tolerance);
        }
    };
    descendBest(effort.descents, 6, 1e-2);
    descendBest((effort.descents + 3) / 4, 40, 1e-5);
    Point best = points.front();
    for (const auto& point : points) {
        best = isBetter(point, best) ? point : best;
    }
    // Two rates may serve as well the other way round, with a positive amplitude.
    for (const int a : isOpen ? problem.nonlinear() : std::vector<int>()) {
        for (const int b : problem.nonlinear()) {
            if (auto values = best.values;
                a < b && formula.constants[a].bounds == formula.constants[b].bounds) {
                std::swap(values[a], values[b]);
                const auto swapped = problem.projected(std::move(values));
                best = negativesIn(swapped) < negativesIn(best) && isBetter(swapped, best) ? swapped
                                                                                           : best;
            }
        }
    }
    return best;
}

} // namespace vitrine
