#pragma once

#include "core/rows/cells.h"
#include "core/rows/rows.h"

#include <span>

namespace vitrine {

/// One for each column; none where nothing shows it, and then a point serves.
using DecimalMarks = std::vector<std::optional<DecimalMark>>;

/// Each column goes by its own cells, failing that by the rest of the table's, and failing that by
/// `likely`. Throws if a number is left in doubt; `name` names the file.
DecimalMarks findMarks(std::span<const Row> rows, char separator, DecimalMarks likely,
                       const std::string& name);

} // namespace vitrine
