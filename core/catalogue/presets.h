#pragma once

#include "core/run/catalogue.h"

namespace vitrine {

/// Every preset that Vitrine has.
const Catalogue& catalogue();

} // namespace vitrine
