#pragma once

#include <string>
#include <string_view>

namespace vitrine {

/// Text as one CSV cell: quoted where needed, and with an apostrophe before anything that a
/// spreadsheet would take for a formula.
std::string csvCell(std::string_view text);

} // namespace vitrine
