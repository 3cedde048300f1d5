#include "core/search/plausible_numbers.h"

#include "core/formula/nice_number.h"

#include <cmath>

namespace vitrine {
namespace {

/// In standard errors.
constexpr double reach = 3;

} // namespace

std::vector<double> plausibleExponents(double value, double error)
{
    std::vector<double> found;
    for (const auto& [parts, loosest] : {std::pair(1, 0.15), {2, 0.03}, {3, 1e-3}, {4, 1e-3}}) {
        const double neat = std::round(value * parts) / parts;
        if (error < loosest && std::abs(neat) <= 12 &&
            std::abs(neat - value) <= reach * error + 1e-9) {
            found.push_back(neat);
        }
    }
    return found;
}

std::vector<double> plausibleCoefficients(double value, double error, bool expectsOne)
{
    const double loosestOne = expectsOne ? 0.05 : 5e-3;
    constexpr double mostChance = 1e-3;
    const double size = std::abs(value);
    std::vector<double> found;
    for (const auto& nice : niceNumbersNear(value, reach * error + 1e-12 * size)) {
        // About 2^cost numbers of this size are as neat.
        const double chance = reach * error / size * std::exp2(nice.cost());
        const bool isOne = std::abs(nice.value()) == 1;
        if (nice.numerator != 0 && (isOne ? error < loosestOne : chance < mostChance)) {
            found.push_back(nice.value());
        }
    }
    return found;
}

} // namespace vitrine
