#pragma once

#include "core/kan/network.h"

namespace vitrine {

/// A spline edge, without any SiLU part, as polynomials.
///
/// Piece p holds between breaks p - 1 and p, so the first and the last reach to infinity. Its
/// coefficients, highest power first, are in t = x - breaks[max(p - 1, 0)].
struct PiecewisePolynomial {
    std::vector<double> breaks;
    Matrix pieces; ///< [breaks + 1, order + 1]
};

PiecewisePolynomial piecewiseForm(const KanLayer& layer, int input, int sum);

} // namespace vitrine
