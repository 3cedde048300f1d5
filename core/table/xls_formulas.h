#pragma once

#include "core/storage/files.h"

#include <map>
#include <vector>

namespace vitrine {

/// Cells as text, by zero-based row and column.
using SparseCells = std::map<std::pair<int, int>, std::string>;

/// For each sheet of an xls file, the stored results of its formula cells, which FreeXL skips.
std::vector<SparseCells> xlsFormulaResults(const Path& path);

} // namespace vitrine
