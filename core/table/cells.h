#pragma once

#include <optional>
#include <string_view>

/// What the text of one cell means.
namespace vitrine {

enum class DecimalMark { Point, Comma };

/// Empty, or one of the usual ways to write a gap: NA, n/a, NaN, null, ?, -, #DIV/0! and so on.
bool isGap(std::string_view cell);

/// A number as people write it: with thousands grouped, a currency sign, % (which divides by 100),
/// brackets or a trailing minus for a negative amount, a Fortran exponent, or a trailing # comment.
std::optional<double> numberIn(std::string_view cell, DecimalMark mark);

/// The same, for where the mark is not known yet. A point is tried first.
std::optional<double> numberIn(std::string_view cell);

enum class DateOrder { YearFirst, DayFirst, MonthFirst };

/// Days since 1970, with any time of day as a fraction. A month's name, or a four-digit year at the
/// start, overrides `order`.
std::optional<double> dateIn(std::string_view cell, DateOrder order);

} // namespace vitrine
