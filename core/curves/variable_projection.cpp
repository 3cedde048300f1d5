#include "core/curves/variable_projection.h"

#include "core/base/indices.h"
#include "core/numeric/elementary_kernel.h"
#include "core/numeric/linear_algebra.h"

#include <algorithm>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// In the chosen constants together: 0, 1, or 2 for anything higher or not a polynomial.
int degreeIn(const Expression& node, const std::vector<int>& chosen)
{
    int degree =
        node.is(Kind::Constant) ? static_cast<int>(std::ranges::count(chosen, node.index)) : 0;
    for (const auto& operand : node.operands) {
        const int inner = degreeIn(operand, chosen);
        degree = node.is(Kind::Sum)       ? std::max(degree, inner)
                 : node.is(Kind::Product) ? degree + inner
                                          : degree + 2 * inner;
    }
    return std::min(degree, 2);
}

/// A trace of ridge settles constants that repeat each other, or that no row depends on.
void stiffen(Matrix& curvature)
{
    for (int i = 0; i < curvature.rows; ++i) {
        curvature(i, i) = curvature(i, i) > 0 ? curvature(i, i) * (1 + 1e-14) : 1;
    }
}

Matrix asColumn(std::span<const double> values)
{
    Matrix column(static_cast<int>(values.size()), 1);
    std::ranges::copy(values, column.values.begin());
    return column;
}

} // namespace

std::vector<std::pair<int, int>> thresholdsIn(const Expression& expression)
{
    std::vector<std::pair<int, int>> found;
    if (expression.is(Builtin::Step) || expression.is(Builtin::Sign) ||
        expression.is(Builtin::IsPositive) || expression.is(Builtin::IsNotNegative)) {
        const auto variables = expression.variables();
        for (const int k : variables.empty() ? std::vector<int>() : expression.constants()) {
            found.emplace_back(k, variables.front());
        }
        return found;
    }
    for (const auto& operand : expression.operands) {
        std::ranges::copy(thresholdsIn(operand), std::back_inserter(found));
    }
    return found;
}

VariableProjection::VariableProjection(const Formula& formula, const Measurements& data,
                                       std::span<const double> weights)
    : m_data(data), m_rootWeights(weights.size()), m_tape(formula.expression(), data.x),
      m_residuals(data.rows()), m_slopes(static_cast<int>(formula.constants.size()), data.rows())
{
    std::ranges::transform(weights, m_rootWeights.begin(), [](double w) { return std::sqrt(w); });
    std::ranges::transform(formula.constants, std::back_inserter(m_bounds),
                           &FormulaConstant::bounds);
    const auto expression = formula.expression();
    for (const int k : formula.freeConstants()) {
        m_linear.push_back(k);
        if (m_bounds[k] != FormulaConstant().bounds || degreeIn(expression, m_linear) > 1) {
            m_linear.pop_back();
            m_nonlinear.push_back(k);
        }
    }
    m_steps = thresholdsIn(expression);
    std::erase_if(m_steps, [&](const auto& step) { return formula.constants[step.first].fixed; });
}

double VariableProjection::evaluate()
{
    const auto values = m_tape.values(m_values);
    for (int r = 0; r < m_data.rows(); ++r) {
        m_residuals[r] = m_rootWeights[r] * (values[r] - m_data.y[r]);
    }
    const double cost = dotProduct(m_residuals.data(), m_residuals.data(), m_data.rows());
    return std::isfinite(cost) ? cost : INFINITY;
}

NormalEquations VariableProjection::normalEquations(const std::vector<int>& constants)
{
    const int rows = m_data.rows();
    NormalEquations equations(static_cast<int>(constants.size()));
    equations.cost = evaluate();
    m_tape.slopes(m_slopes);
    for (int i = 0; i < std::ssize(constants); ++i) {
        double* slopes = m_slopes.row(constants[i]);
        std::transform(slopes, slopes + rows, m_rootWeights.begin(), slopes, std::multiplies());
        for (int j = 0; j <= i; ++j) {
            equations.curvature(i, j) = equations.curvature(j, i) =
                dotProduct(slopes, m_slopes.row(constants[j]), rows);
        }
        equations.gradient[i] = dotProduct(slopes, m_residuals.data(), rows);
    }
    return equations;
}

Matrix VariableProjection::curvatureAt(std::vector<double> values,
                                       const std::vector<int>& constants)
{
    m_values = std::move(values);
    return normalEquations(constants).curvature;
}

double VariableProjection::project()
{
    if (m_linear.empty()) {
        return evaluate();
    }
    for (const int k : m_linear) {
        m_values[k] = 0;
    }
    auto equations = normalEquations(m_linear);
    stiffen(equations.curvature);
    double cost = equations.cost;
    // Normal equations lose digits on a close fit, and a second pass wins them back.
    for (int pass = 0; pass < 2 && std::isfinite(cost); ++pass) {
        const auto step = solvePositive(equations.curvature, asColumn(equations.gradient));
        if (!step) {
            return INFINITY;
        }
        for (int i = 0; i < std::ssize(m_linear); ++i) {
            const double* slopes = m_slopes.row(m_linear[i]);
            const double change = step->values[i];
            m_values[m_linear[i]] -= change;
            std::ranges::transform(
                m_residuals, std::span(slopes, m_residuals.size()), m_residuals.begin(),
                [=](double residual, double s) { return residual - change * s; });
        }
        cost = dotProduct(m_residuals.data(), m_residuals.data(), m_data.rows());
        if (cost > 1e-6 * equations.cost) {
            break;
        }
        for (int i = 0; i < std::ssize(m_linear); ++i) {
            equations.gradient[i] =
                dotProduct(m_slopes.row(m_linear[i]), m_residuals.data(), m_data.rows());
        }
    }
    return std::isfinite(cost) ? cost : INFINITY;
}

double VariableProjection::cost(std::span<const double> parameters)
{
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const auto [low, high] = m_bounds[m_nonlinear[i]];
        m_values[m_nonlinear[i]] = std::clamp(parameters[i], low, high);
    }
    return project();
}

/// The Schur complement of the linear constants' block. The method only ever asks at the point
/// whose cost it took last.
NormalEquations VariableProjection::linearise(std::span<const double> /*parameters*/)
{
    auto all = m_nonlinear;
    all.insert(all.end(), m_linear.begin(), m_linear.end());
    const auto whole = normalEquations(all);
    const int count = static_cast<int>(m_nonlinear.size());
    const auto outer = allIndices(count);
    const auto inner = allIndices(static_cast<int>(m_linear.size()), count);
    auto block = whole.curvature.withRows(inner).withColumns(inner);
    stiffen(block);
    const auto coupling = whole.curvature.withRows(inner).withColumns(outer);
    const auto solved = solvePositive(block, coupling).value_or(Matrix(coupling.rows, count));

    NormalEquations reduced(count);
    reduced.cost = whole.cost;
    for (int i = 0; i < count; ++i) {
        reduced.gradient[i] = whole.gradient[i];
        std::copy_n(whole.curvature.row(i), count, reduced.curvature.row(i));
        for (int l = 0; l < coupling.rows; ++l) {
            reduced.gradient[i] -= solved(l, i) * whole.gradient[count + l];
            for (int j = 0; j < count; ++j) {
                reduced.curvature(i, j) -= coupling(l, i) * solved(l, j);
            }
        }
    }
    for (int i = 0; i < count; ++i) {
        const int k = m_nonlinear[i];
        const bool isHeld =
            m_values[k] == (reduced.gradient[i] > 0 ? m_bounds[k].low : m_bounds[k].high);
        if (isHeld || !(reduced.curvature(i, i) > 1e-14 * whole.curvature(i, i))) {
            for (int j = 0; j < count; ++j) {
                reduced.curvature(i, j) = reduced.curvature(j, i) = i == j ? 1 : 0;
            }
            reduced.gradient[i] = 0;
        }
    }
    return reduced;
}

VariableProjection::Point VariableProjection::projected(std::vector<double> values)
{
    m_values = std::move(values);
    const double cost = project();
    return {m_values, cost};
}

/// Moves each threshold to the best gap between two rows, coarsely and then finely.
void VariableProjection::placeSteps()
{
    for (const auto& [k, variable] : m_steps) {
        auto x = m_data.x.column(variable);
        std::ranges::sort(x);
        x.erase(std::ranges::unique(x).begin(), x.end());
        Point best = projected(m_values);
        const int gaps = static_cast<int>(x.size()) - 1;
        int centre = static_cast<int>(std::ranges::lower_bound(x, m_values[k]) - x.begin()) - 1;
        for (int stride = 1 + gaps / 16, reach = gaps; reach > 0;
             reach = stride > 1 ? stride : 0, stride = (stride + 3) / 4) {
            const int last = std::min(gaps - 1, centre + reach);
            for (int gap = std::max(0, centre - reach); gap <= last; gap += stride) {
                m_values[k] =
                    std::clamp((x[gap] + x[gap + 1]) / 2, m_bounds[k].low, m_bounds[k].high);
                if (const double cost = project(); cost <= best.cost) {
                    best = {m_values, cost};
                    centre = gap;
                }
            }
        }
        m_values = best.values;
    }
}

VariableProjection::Point VariableProjection::descended(std::vector<double> values, int maxSteps,
                                                        double tolerance)
{
    m_values = std::move(values);
    placeSteps();
    Point best = projected(m_values);
    LevenbergMarquardt method{std::vector<double>(m_nonlinear.size()), 1e-3, 1e-300};
    m_converged = m_nonlinear.empty();
    for (int step = 0; step < maxSteps && !m_converged && std::isfinite(best.cost); ++step) {
        std::ranges::transform(m_nonlinear, method.parameters.begin(),
                               [&](int k) { return m_values[k]; });
        const double gain = method.step(*this) > 0 ? 1 - method.cost / best.cost : 0;
        if (gain > 0) {
            best = {m_values, method.cost};
        }
        // Heavy damping makes a step's gain small however far off the minimum is.
        m_converged = gain <= 0 || (gain < tolerance && method.damping < 0.1);
    }
    m_values = best.values;
    return best;
}

} // namespace vitrine
