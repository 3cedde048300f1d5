#pragma once

#include "core/numeric/matrix.h"

#include <optional>

namespace vitrine {

/// X such that A X = B, for symmetric A; nothing unless A is positive definite.
std::optional<Matrix> solvePositive(const Matrix& a, const Matrix& b);

std::optional<Matrix> inversePositive(const Matrix& a);

Matrix product(const Matrix& a, const Matrix& b);
/// AᵀA
Matrix gram(const Matrix& a);
/// The X that brings A X nearest to B. A trace of ridge settles columns that repeat each other.
Matrix leastSquares(const Matrix& a, const Matrix& b);

} // namespace vitrine
