#pragma once

#include "core/search/ranking.h"

namespace vitrine {

/// Sets constants to 0, or to the neat values that the data pins them to, drops factors, and refits
/// the rest, for as long as that shortens the description.
Finalist withoutNeedlessParts(Finalist finalist, const Ranking& ranking);

/// A neat number in a formula, and what the data would make of it if it were left free.
struct SnappedNumber {
    std::string name; ///< "exponent of mass"
    double value = 0;
    double freeValue = 0;
    double standardError = 0;
};

/// The exponents of its variables, and the coefficients of its outermost terms.
std::vector<SnappedNumber> snappedNumbersIn(const Fit& fit, const Measurements& data);

} // namespace vitrine
