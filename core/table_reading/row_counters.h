#pragma once

#include "core/table_reading/table.h"

namespace vitrine {

/// Whether a column of numbers only counts or identifies the rows. Its values are distinct and
/// whole; its name says so or, unless it names a quantity such as a year, its values do.
/// `lacksHeading` is for a column without a name among columns with one.
bool numbersTheRows(const Column& column, bool lacksHeading);

} // namespace vitrine
