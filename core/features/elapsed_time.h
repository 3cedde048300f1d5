#pragma once

#include "core/numeric/statistics.h"

#include <string>

namespace vitrine {

/// A date as a model takes it: the time since an origin, in a unit that suits the table's span.
struct ElapsedTime {
    double origin = 0; ///< in days from 1970
    double secondsPerUnit = 86'400;

    static ElapsedTime over(Interval days);
    double at(double days) const;
    /// "minutes since 2024-03-01 10:00:00"
    std::string unit() const;
};

/// As ISO 8601, without a time of midnight. Up to a month from zero, it is a time alone.
std::string dateText(double days);

} // namespace vitrine
