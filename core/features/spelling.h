#pragma once

#include <algorithm>
#include <array>

namespace vitrine {

/// How a file writes its cells. A model keeps these, so that its exports and its other files agree.
enum class DecimalMark { Point, Comma };

enum class DateOrder { YearFirst, DayFirst, MonthFirst };

/// The numbers that instruments and archives write for a missing value, the greatest first.
inline constexpr std::array missingValueCodes{-999.0,  -999.25,  -999.9,   -999.99,  -9999.0,
                                              -9999.9, -9999.99, -99999.0, -999999.0};

inline bool isMissingValueCode(double value)
{
    return value <= missingValueCodes.front() && std::ranges::count(missingValueCodes, value) != 0;
}

} // namespace vitrine
