#pragma once

#include "core/table_reading/body.h"

namespace vitrine {

/// The row that names the columns, or null if the table has none.
const Row* findHeader(std::span<const Row> rows, const Body& body);

/// The first row that has most of these names, or null.
const Row* findNames(std::span<const Row> rows, const std::vector<std::string>& names);

/// The first row of data in a table without a header, or null.
const Row* findFirstRow(std::span<const Row> rows, const Body& body);

/// Whether a row just below the header, and above the data, gives units or other labels.
bool annotates(const Row& row, const Body& body);

/// Whether a row that stands apart from the data above it is the header of another table.
bool headsAnotherTable(const Row& row, const Body& body);

} // namespace vitrine
