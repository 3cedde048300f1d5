#pragma once

#include <optional>
#include <vector>

namespace vitrine {

/// numerator / denominator · base^piPower
struct NiceNumber {
    int numerator = 0;
    int denominator = 1;
    double piPower = 0;

    /// π, or 2π under a square root, as it stands in the normal distribution.
    double base() const;
    double value() const;
    /// Roughly the bits that it takes to write.
    double cost() const;
};

/// Whole numbers, simple fractions and such multiples of powers of π that lie within `tolerance` of
/// `value`, the simplest first.
std::vector<NiceNumber> niceNumbersNear(double value, double tolerance, bool withPi = true);

/// The nice number that `value` is, to rounding error.
std::optional<NiceNumber> niceForm(double value);

} // namespace vitrine
