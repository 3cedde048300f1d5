#pragma once

#include "core/formula/expression.h"
#include "core/search/form.h"
#include "core/search/sample.h"

namespace vitrine {

/// What a term's coefficient is multiplied by to be in the user's units.
double unitOf(const Term& term, bool isOutermost, const ColumnScales& scales);

/// The same function without what has become needless: zero exponents, constant factors, brackets
/// round a single term, and the freedom to move a scale in and out of a power.
Form cleaned(Form form, const ColumnScales& scales);

/// Turns cos(u - 1.6) into sin(u - 0.03), whose phase may then snap to 0.
Form withLeastPhases(Form form, const std::vector<Builtin>& functions);

/// The nats that it takes to write the form down, if a free constant takes `freeCost`.
double lengthOf(const Form& form, const ColumnScales& scales, double freeCost);
double lengthOfExponent(double exponent, Role role, const ColumnScales& scales);
double lengthOfCoefficient(double userValue);

/// In the user's units, and arranged to be read.
Expression expressionOf(Form form, const ColumnScales& scales);

} // namespace vitrine
