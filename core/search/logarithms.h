#pragma once

#include "core/formula/expression.h"

namespace vitrine {

/// The logarithm of a product as a sum, in which no exponential can overflow: log(a·x³/(exp(u) -
/// 1)) is log(a) + 3·log(x) - u - log(1 - exp(-u)). `row` is one where the product is positive.
Expression expandedLogarithm(const Expression& argument, const double* row);

} // namespace vitrine
