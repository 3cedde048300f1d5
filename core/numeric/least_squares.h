#pragma once

#include "core/numeric/matrix.h"

namespace vitrine {

/// For residuals r with Jacobian J: JᵀJ, Jᵀr and rᵀr.
struct NormalEquations {
    Matrix curvature;
    std::vector<double> gradient;
    double cost = 0;

    explicit NormalEquations(int parameters)
        : curvature(parameters, parameters), gradient(parameters)
    {
    }

    /// Adds one residual with its row of the Jacobian.
    void add(std::span<const double> slopes, double residual);
};

class LeastSquaresProblem {
public:
    virtual ~LeastSquaresProblem() = default;
    /// rᵀr; not finite where the parameters are out of bounds.
    virtual double cost(std::span<const double> parameters) = 0;
    virtual NormalEquations linearise(std::span<const double> parameters) = 0;
};

/// The Levenberg-Marquardt method: solves (JᵀJ + damping · D) δ = -Jᵀr, raising the damping until
/// the cost falls.
struct LevenbergMarquardt {
    std::vector<double> parameters;
    double damping = 1e-3;
    /// D is the diagonal of JᵀJ, plus this share of its mean. A large share holds back parameters
    /// that the data hardly constrain; a small one suits parameters of very different scales.
    double evenDamping = 1e-9;
    double cost = 0; ///< after the last step

    /// Returns the share by which the cost fell: 0 if no step lowers it.
    double step(LeastSquaresProblem& problem);
    /// Steps until the cost falls by less than `tolerance` of itself.
    void minimise(LeastSquaresProblem& problem, int maxSteps, double tolerance);
};

} // namespace vitrine
