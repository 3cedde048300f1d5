#pragma once

#include "core/features/spelling.h"

#include <optional>
#include <string_view>
#include <vector>

/// What the text of one cell means.
namespace vitrine {

/// The usual ways to write a gap, in lower case: nothing, na, nan, null, ?, -, #div/0! and so on.
const std::vector<std::string_view>& gapWords();
/// Whether the cell is one of those. Among labels, it may yet be a label: see isLabelAmong().
bool isGap(std::string_view cell);

/// A number as people write it: with thousands grouped, a currency sign, % (which divides by 100),
/// brackets or a trailing minus for a negative amount, a Fortran exponent, or a trailing # comment.
std::optional<double> numberIn(std::string_view cell, DecimalMark mark);

/// The same, for where the mark is not known yet. A point is tried first.
std::optional<double> numberIn(std::string_view cell);

} // namespace vitrine
