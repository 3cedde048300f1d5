#pragma once

#include "core/formula/expression.h"

namespace vitrine {

/// The same function with fewer constants: scales move out of powers and logarithms, offsets out of
/// exponentials, exp(p·log x) becomes a power, and phases come as near to zero as they can.
Expression normalised(const Expression& expression);

/// Also removes the rounding error from its constants: each becomes zero or a nice number if that
/// changes its values on `rows` by less than a part in 10¹¹.
Expression tidied(const Expression& expression, const Matrix& rows);

/// Every constant that is not a nice number, rounded to that many significant digits.
Expression rounded(const Expression& expression, int digits);

} // namespace vitrine
