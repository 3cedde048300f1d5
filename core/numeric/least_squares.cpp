#include "core/numeric/least_squares.h"

#include "core/numeric/linear_algebra.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vitrine {

void NormalEquations::add(std::span<const double> slopes, double residual)
{
    for (int i = 0; i < curvature.rows; ++i) {
        double* row = curvature.row(i);
        for (int j = 0; j < curvature.rows; ++j) {
            row[j] += slopes[i] * slopes[j];
        }
        gradient[i] += slopes[i] * residual;
    }
    cost += residual * residual;
}

double LevenbergMarquardt::step(LeastSquaresProblem& problem)
{
    constexpr double leastDamping = 1e-14;
    constexpr double mostDamping = 1e6;
    auto equations = problem.linearise(parameters);
    cost = equations.cost;
    const int count = equations.curvature.rows;
    std::vector<double> diagonal(count);
    double floor = 0;
    for (int i = 0; i < count; ++i) {
        diagonal[i] = equations.curvature(i, i);
        floor += evenDamping * diagonal[i] / count;
    }
    if (!std::isfinite(cost) || !std::isfinite(floor) || floor <= 0) {
        return 0;
    }
    Matrix gradient(count, 1);
    gradient.values = equations.gradient;

    while (damping < mostDamping) {
        for (int i = 0; i < count; ++i) {
            equations.curvature(i, i) = diagonal[i] + damping * (diagonal[i] + floor);
        }
        if (auto trial = solvePositive(equations.curvature, gradient)) {
            std::ranges::transform(parameters, trial->values, trial->values.begin(), std::minus());
            if (const double lower = problem.cost(trial->values); lower < cost) {
                parameters = std::move(trial->values);
                damping = std::max(leastDamping, damping / 4);
                return 1 - lower / std::exchange(cost, lower);
            }
        }
        damping *= 5;
    }
    damping = 1;
    return 0;
}

void LevenbergMarquardt::minimise(LeastSquaresProblem& problem, int maxSteps, double tolerance)
{
    for (int i = 0; i < maxSteps && step(problem) > tolerance; ++i) {
    }
}

} // namespace vitrine
