#pragma once

#include "core/numeric/matrix.h"

#include <optional>

namespace vitrine {

/// X such that A X = B, for symmetric A; nothing unless A is positive definite.
std::optional<Matrix> solvePositive(const Matrix& a, const Matrix& b);

Matrix product(const Matrix& a, const Matrix& b);

} // namespace vitrine
