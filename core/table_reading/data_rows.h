#pragma once

#include "core/table_reading/layout.h"

namespace vitrine {

enum class RowsWanted {
    Measured, ///< without empty rows and totals
    Every,    ///< all that a spreadsheet would show below the header
};

/// Calls `take` on each row of the table, and not on the remarks, comments and repeated headers
/// among them. Returns notes on what it passed over. `chosen` says that the user pointed the table
/// out, so another one below it is no cause for doubt.
std::vector<std::string> forDataRows(RowSource& source, const Layout& layout, RowsWanted wanted,
                                     bool chosen, const std::string& name,
                                     const std::function<void(const Row&)>& take);

} // namespace vitrine
