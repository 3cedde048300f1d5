#pragma once

#include "core/exports/model_formula.h"
#include "core/features/known_groups.h"

namespace vitrine {

/// Text that a spreadsheet takes for one cell of text, and never for a formula.
std::string textCell(std::string_view text);

/// Two rows of cells between tabs, to paste at A1: the names, and under them each input's usual
/// value and the formulas of those cells, which give #N/A for a group that is not `known`. Throws
/// if the formula has splines.
std::string spreadsheetOf(const ModelFormula& formula, const Encoding& encoding,
                          const std::vector<KnownGroups>& known = {});

} // namespace vitrine
