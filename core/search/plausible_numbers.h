#pragma once

#include <vector>

/// The neat values that a fitted number may be taken for, given its standard error. Some neat
/// number lies near any measured one, so the data must pin it far more tightly than chance would.
namespace vitrine {

/// Whole numbers and halves, which laws are full of, and thirds and quarters if pinned.
std::vector<double> plausibleExponents(double value, double error);

/// 1 or -1, which a difference or a plain argument has; and if pinned, fractions and multiples of
/// π.
std::vector<double> plausibleCoefficients(double value, double error, bool expectsOne = false);

} // namespace vitrine
