#pragma once

#include "core/curves/formula.h"
#include "core/search/form_fit.h"

/// From a form that a climb has found to a formula that a user reads.
namespace vitrine {

/// Fits a form to every row, and snaps what the data pins.
FittedForm finished(const Form& form, const Sample& allRows, const ColumnScales& scales);

/// In the user's units, and without rounding error if it is exact on the rows x.
Expression readable(const FittedForm& fit, const ColumnScales& scales, const Matrix& x);

/// Each number that is not a nice one becomes a constant, with a letter that is not `taken`.
Formula withNamedConstants(const Expression& expression, const std::vector<std::string>& taken);

} // namespace vitrine
