#pragma once

#include "core/formula/expression.h"
#include "core/kan/network.h"
#include "core/numeric/axis.h"

namespace vitrine {

/// A KAN of symbolic edges that computes a formula. The formula's variables are the features in the
/// user's units; `probe` holds some rows of them on the model's scale.
KanNetwork networkOf(const Expression& formula, const std::vector<Axis>& features,
                     const Axis& output, const SplineShape& shape, const Matrix& probe);

} // namespace vitrine
