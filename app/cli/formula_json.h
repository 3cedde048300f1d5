#pragma once

#include "core/base/json.h"
#include "core/formula/expression.h"

namespace vitrine {

/// `formula` as one Python expression, and `variables`, the column behind each identifier in it.
Json formulaJson(const Expression& expression, const std::vector<std::string>& columns);

} // namespace vitrine
