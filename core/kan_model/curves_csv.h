#pragma once

#include "core/kan/picture.h"

namespace vitrine {

/// One row for each point of each live edge's curve, in the user's units.
std::string curvesCsv(const NetworkPicture& picture);

} // namespace vitrine
