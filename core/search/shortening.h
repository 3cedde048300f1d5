#pragma once

#include "core/base/progress.h"
#include "core/curves/measurements.h"

#include <optional>

namespace vitrine {

/// A shorter formula in the same variables that describes the rows as well as `formula` does, if a
/// brief search from it finds one. The search is of fixed length, so the answer never varies.
std::optional<Expression> shortened(const Expression& formula, const Measurements& rows,
                                    const Progress& progress = {});

} // namespace vitrine
