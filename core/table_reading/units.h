#pragma once

#include "core/rows/rows.h"

namespace vitrine {

/// Whether most of the row's cells are units: in brackets, or such as kg, m/s² and days.
bool looksLikeUnits(const Row& row);

/// The unit in a cell, without its brackets; empty for a dash.
std::string unitIn(std::string_view cell);

} // namespace vitrine
