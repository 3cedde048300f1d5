#pragma once

#include "core/features/encoding.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

/// An input that names each row's group, and the groups for which a model has a prediction.
struct KnownGroups {
    int input = 0;
    std::vector<double> values; ///< numbers, or the indices of a category's levels

    /// A gap stands for the usual value.
    bool has(double value, const Encoding& encoding) const
    {
        return std::ranges::count(values,
                                  std::isnan(value) ? encoding.inputs[input].usual : value) != 0;
    }
};

/// For a row of the user's values, the first input whose group is not known; -1 if there is none.
inline int unknownGroupIn(const double* row, const std::vector<KnownGroups>& known,
                          const Encoding& encoding)
{
    const auto found = std::ranges::find_if(
        known, [&](const KnownGroups& groups) { return !groups.has(row[groups.input], encoding); });
    return found != known.end() ? found->input : -1;
}

} // namespace vitrine
