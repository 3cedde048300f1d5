#pragma once

#include "core/discovery/form_kernel.h"

namespace vitrine {

/// A loss this low is rounding error.
constexpr double exactLoss = 1e-22;

struct Fitted {
    Form form;
    double loss = INFINITY;
};

/// Least squares on the free constants, until a step gains less than `tolerance` of the loss.
Fitted fitted(Form form, const Sample& sample, int maxSteps, double tolerance);

/// Weighs a fit's error against its length, as minimum description length does.
struct Judge {
    const Units& units;
    double rows = 0;     ///< how many rows' worth of evidence the error counts for
    double freeCost = 0; ///< the nats of a free constant

    double operator()(const Fitted& fit) const;
};

/// Fixes exponents to simple values, drops terms and factors, and with `coefficientsToo` fixes
/// coefficients to nice numbers, for as long as that shortens the description.
Fitted simplified(Fitted fit, const Sample& sample, const Judge& judge, bool coefficientsToo);

/// For each free constant, the variance of its estimate per unit of noise; and their covariances.
std::optional<Matrix> covarianceOf(Matrix curvature);

/// Of a quantity with these slopes by the free constants, given the squared error over `rows` rows.
double standardError(const Matrix& covariance, std::span<const double> slopes, double squaredError,
                     int rows);

} // namespace vitrine
