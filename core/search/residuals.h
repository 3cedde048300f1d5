#pragma once

#include "core/curves/measurements.h"

namespace vitrine {

/// How much of the values' ranks a column's bins explain, which also sees relations that turn.
double dependence(std::span<const double> column, std::span<const double> values);

/// Whether residuals show no pattern: neighbouring rows, along any input or in all of them at
/// once, are no more alike than others, and nor are the rows of a category's level.
bool areNoise(std::span<const double> residuals, const Measurements& data);

} // namespace vitrine
