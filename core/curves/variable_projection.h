#pragma once

#include "core/curves/formula.h"
#include "core/curves/tape.h"
#include "core/numeric/least_squares.h"

namespace vitrine {

/// Weighted least squares on a formula's free constants. Those that it is linear in are solved for
/// at every step, so only the rest need starting values (Golub and Pereyra 1973, in the form of
/// Kaufman 1975).
class VariableProjection : LeastSquaresProblem {
public:
    /// A value for each of the formula's constants, and Σ weight · residual² there.
    struct Point {
        std::vector<double> values;
        double cost = INFINITY;
    };

    /// `data` must outlive this.
    VariableProjection(const Formula& formula, const Measurements& data,
                       std::span<const double> weights);

    const std::vector<int>& linear() const { return m_linear; }
    const std::vector<int>& nonlinear() const { return m_nonlinear; }

    /// With the linear constants at their best.
    Point projected(std::vector<double> values);
    /// By Levenberg-Marquardt, until a step gains less than `tolerance` of the cost.
    Point descended(std::vector<double> values, int maxSteps, double tolerance);
    /// Whether the last descent ended for want of gain, and not of steps.
    bool hasConverged() const { return m_converged; }

    /// JᵀWJ for the constants that are listed.
    Matrix curvatureAt(std::vector<double> values, const std::vector<int>& constants);

private:
    double cost(std::span<const double> parameters) override;
    NormalEquations linearise(std::span<const double> parameters) override;

    NormalEquations normalEquations(const std::vector<int>& constants);
    double project();
    double evaluate();
    void placeSteps();

    const Measurements& m_data;
    std::vector<Interval> m_bounds;
    std::vector<double> m_rootWeights;
    std::vector<int> m_linear;
    std::vector<int> m_nonlinear;
    std::vector<std::pair<int, int>> m_steps; ///< from thresholdsIn()
    Tape m_tape;

    std::vector<double> m_values;
    std::vector<double> m_residuals;
    Matrix m_slopes;
    bool m_converged = false;
};

/// The constants that stand inside step() or sign(), each with a variable that stands there too.
std::vector<std::pair<int, int>> thresholdsIn(const Expression& expression);

} // namespace vitrine
