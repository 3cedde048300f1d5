#pragma once

#include <span>
#include <vector>

namespace vitrine {

/// The angular frequencies of the highest peaks in the periodogram of y about its straight line,
/// the highest first. The x need not be evenly spaced or in order.
std::vector<double> strongestFrequencies(std::span<const double> x, std::span<const double> y,
                                         int count);

} // namespace vitrine
