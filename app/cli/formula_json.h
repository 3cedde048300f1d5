#pragma once

#include "core/features/encoding.h"
#include "core/formula/expression.h"
#include "core/storage/json.h"

namespace vitrine {

/// `formula` as one Python expression, and `variables`, the column behind each identifier in it.
Json formulaJson(const Expression& expression, const std::vector<std::string>& columns);

/// The unit of each column that has one. That of a date names its origin.
Json unitsJson(const Encoding& encoding);

} // namespace vitrine
