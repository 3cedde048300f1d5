#pragma once

#include "core/curves/starting_values.h"
#include "core/curves/variable_projection.h"

namespace vitrine {

/// How hard to look for a formula's best constants.
struct Effort {
    int draws = 0;    ///< random starts whose cost is taken
    int descents = 0; ///< the best of those, which get a few steps; the best quarter then get more
};

/// The best constants that descents from random starts reach. Constants that have a value start
/// from it. Of two points that fit alike, the one with fewer negative constants wins.
VariableProjection::Point bestOfManyStarts(const Formula& formula, const Measurements& data,
                                           std::span<const double> weights,
                                           const Landmarks& landmarks, Effort effort,
                                           Random& random);

/// Whether `a` is the better by that rule.
bool isBetter(const VariableProjection::Point& a, const VariableProjection::Point& b);

} // namespace vitrine
