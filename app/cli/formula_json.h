#pragma once

#include "core/formula_model/formula_facet.h"

namespace vitrine {

/// `formula` as one Python expression, and `variables`, the column behind each identifier in it.
Json formulaJson(const Expression& expression, const std::vector<std::string>& columns);

/// The unit of each column that has one. That of a date names its origin.
Json unitsJson(const Encoding& encoding);

/// One formula of a run: those keys, its constants, the statistics of its fit, and its scores.
Json candidateJson(const FormulaSnapshot& formulas, int candidate);

} // namespace vitrine
