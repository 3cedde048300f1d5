#pragma once

#include "core/features/encoding.h"

#include <algorithm>

/// An encoding's features, as the variables of a formula.
namespace vitrine {

inline std::vector<std::string> featureNames(const Encoding& encoding)
{
    const auto axes = encoding.featureAxes();
    std::vector<std::string> names(axes.size());
    std::ranges::transform(axes, names.begin(), &Axis::name);
    return names;
}

/// The level of its category that a feature indicates.
inline int featureLevel(const Encoding& encoding, int feature)
{
    const auto owners = encoding.featureInputs();
    const auto first = std::ranges::find(owners, owners[feature]) - owners.begin();
    return encoding.inputs[owners[feature]].firstLevel() + feature - static_cast<int>(first);
}

} // namespace vitrine
