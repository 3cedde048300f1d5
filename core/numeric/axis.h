#pragma once

#include <cmath>
#include <string>

namespace vitrine {

/// How one of the user's quantities maps to the scale that a model works on:
/// model = (user - offset) / scale, after taking the logarithm if `logarithmic`.
struct Axis {
    std::string name;
    double offset = 0;
    double scale = 1;
    bool logarithmic = false;

    double toModel(double user) const
    {
        return ((logarithmic ? std::log(user) : user) - offset) / scale;
    }

    double toUser(double model) const
    {
        const double value = offset + scale * model;
        return logarithmic ? std::exp(value) : value;
    }
};

} // namespace vitrine
