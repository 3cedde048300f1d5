#include "core/formula/nice_number.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace vitrine {

double NiceNumber::base() const
{
    return (std::abs(piPower) == 0.5 ? 2 : 1) * std::numbers::pi;
}

double NiceNumber::value() const
{
    return numerator * std::pow(base(), piPower) / denominator;
}

double NiceNumber::cost() const
{
    const double pi = piPower == 0 ? 0 : std::abs(piPower) == 1 ? 2.5 : 5;
    return std::log2(1 + std::abs(numerator)) + 1.2 * std::log2(denominator) + pi;
}

std::vector<NiceNumber> niceNumbersNear(double value, double tolerance, bool withPi)
{
    std::vector<NiceNumber> found;
    for (const double piPower : {0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5}) {
        const double multiple = value / NiceNumber{1, 1, piPower}.value();
        for (const int denominator : {1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 20, 32}) {
            const double numerator = std::round(multiple * denominator);
            // Beyond these, a decimal reads better.
            const double most = piPower != 0           ? (denominator > 6 ? 9 : 16)
                                : denominator == 1     ? 1e6
                                : denominator % 3 == 0 ? 8
                                : denominator == 2     ? 5
                                                       : 3;
            const bool usual = piPower != 0 ? withPi && numerator != 0 : denominator < 20;
            if (!usual || !(std::abs(numerator) <= most)) {
                continue;
            }
            const NiceNumber nice{static_cast<int>(numerator), denominator, piPower};
            if (std::gcd(nice.numerator, denominator) == 1 &&
                std::abs(nice.value() - value) <= tolerance) {
                found.push_back(nice);
            }
        }
    }
    std::ranges::stable_sort(found, {}, &NiceNumber::cost);
    return found;
}

std::optional<NiceNumber> niceForm(double value)
{
    const auto found = niceNumbersNear(value, 2e-15 * std::abs(value));
    return found.empty() ? std::nullopt : std::optional(found.front());
}

} // namespace vitrine
