#pragma once

#include "core/table_reading/recipe.h"

namespace vitrine {

/// Reads a file, or makes the rows of a "formula:" source, and applies the recipe.
Table readTable(const std::string& source, const Recipe& recipe = {});

} // namespace vitrine
