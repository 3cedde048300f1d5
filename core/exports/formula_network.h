#pragma once

#include "core/formula/expression.h"
#include "core/kan/kan_model.h"

namespace vitrine {

/// A KAN of symbolic edges that computes a formula, to take the place of a model's network. The
/// formula's variables are the features in the user's units. The model has one output.
KanNetwork networkOf(const Expression& formula, const KanModel& model);

} // namespace vitrine
