#pragma once

#include "core/table_reading/table.h"

/// Formulas over a table's columns.
namespace vitrine {

/// A quoted label that its column lacks is a misspelling in the table that a run learns from, and
/// nothing odd in a few rows to predict for.
enum class UnknownLabels { Refused, Allowed };

/// Adds a column that a formula computes from the others.
void addDerivedColumn(Table& table, const std::string& name, const std::string& formula,
                      UnknownLabels unknown);
/// Keeps the rows where a condition is known to hold.
void filterRows(Table& table, const std::string& condition);
/// Drops the rows that are on these lines of the file.
void leaveOutLines(Table& table, const std::vector<int>& lines);

} // namespace vitrine
