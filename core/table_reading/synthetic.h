#pragma once

#include "core/table_reading/table.h"

namespace vitrine {

/// A source such as "formula: z = sin(x) * y; x = -1..1; y = 0..2; rows = 500; noise = 0.01".
/// Inputs are uniform on their ranges, -1..1 unless given; noise is a share of the target's
/// deviation.
Table synthesiseTable(const std::string& source);

} // namespace vitrine
