#pragma once

#include "core/features/spelling.h"

#include <optional>
#include <string>
#include <string_view>

/// Dates count days from 1970, and times count days from midnight.
namespace vitrine {

/// A day or a month with any time of day, in UTC if it names its zone; or a time alone. A month's
/// name, or a four-digit year at the start, overrides `order`.
std::optional<double> dateIn(std::string_view cell, DateOrder order);

/// A time of day or a duration, such as 9:30 pm or 36:00:01.5.
std::optional<double> timeIn(std::string_view cell);

} // namespace vitrine
