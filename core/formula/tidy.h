#pragma once

#include "core/formula/notation.h"

namespace vitrine {

/// The same function with fewer constants: scales move out of powers and logarithms, offsets out of
/// exponentials, exp(p·log x) becomes a power, and phases come as near to zero as they can.
Expression normalised(const Expression& expression);

/// Also removes the rounding error from its constants: each becomes zero, a nice number or a short
/// decimal if that changes its values on `rows` by less than a part in 10¹¹.
Expression tidied(const Expression& expression, const Matrix& rows);

/// Every constant that is not a nice number, rounded to that many significant digits.
Expression rounded(const Expression& expression, int digits);

/// Takes what all the terms of a sum have in common outside it, where that is shorter.
Expression factored(const Expression& expression);

/// The operations in a formula as it is written, and those together with its numbers and variables.
int operationCount(const Expression& expression);
int complexityOf(const Expression& expression);
int complexityOf(const Notation& notation);

} // namespace vitrine
