#pragma once

#include "core/exports/model_formula.h"

namespace vitrine {

/// Text that a spreadsheet takes for one cell of text, and never for a formula.
std::string textCell(std::string_view text);

/// Two rows of cells between tabs, to paste at A1: the names, and under them each input's usual
/// value and the formulas of those cells. Throws if the formula has splines.
std::string spreadsheetOf(const ModelFormula& formula, const Encoding& encoding);

} // namespace vitrine
