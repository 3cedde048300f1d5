#include "core/curves/measurements.h"

#include "core/base/random.h"

namespace vitrine {

std::vector<int> Measurements::numericVariables() const
{
    auto numeric = allIndices(x.columns);
    for (const auto& category : categories) {
        for (const auto& indicator : category.indicators) {
            for (const int variable : indicator.variables()) {
                std::erase(numeric, variable);
            }
        }
    }
    return numeric;
}

Measurements Measurements::withRows(std::span<const int> chosen) const
{
    Measurements some{variables, target, x.withRows(chosen), {}, {}, categories};
    for (const int row : chosen) {
        some.y.push_back(y[row]);
        if (!errors.empty()) {
            some.errors.push_back(errors[row]);
        }
    }
    return some;
}

Measurements Measurements::sampled(int most) const
{
    if (rows() <= most) {
        return *this;
    }
    const auto order = shuffledIndices(rows(), randomFor(0, Stream::Data));
    return withRows(std::span(order).first(most));
}

} // namespace vitrine
