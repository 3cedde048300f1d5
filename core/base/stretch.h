#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace vitrine {

constexpr std::int64_t maxSteps = 1'000'000'000;

/// A planned span of training steps, and the learning-rate schedule over it.
///
/// The rate warms up, holds, then falls linearly to zero. Only the fall depends on the length, so a
/// budget in seconds can be turned into steps late, from the pace seen so far, and a replay with
/// that many steps still takes the same path.
struct Stretch {
    static constexpr double warmUpSteps = 40;
    static constexpr double fallingShare = 0.6;
    /// The share of a budget in seconds after which the length is decided.
    static constexpr double timingShare = 0.35;

    std::int64_t length = 0;
    std::int64_t done = 0;
    double seconds = 0;       ///< spent on it so far
    double secondsBudget = 0; ///< positive until the length has been decided

    bool isUnderWay() const { return done < length; }

    double rateFactor() const
    {
        const auto remaining = static_cast<double>(length - done);
        return std::min({1.0, static_cast<double>(done + 1) / warmUpSteps,
                         remaining / (fallingShare * static_cast<double>(length))});
    }

    double fraction() const
    {
        return secondsBudget > 0 ? seconds / secondsBudget
                                 : static_cast<double>(done) / std::max<double>(1, length);
    }

    /// Returns whether it has just turned the budget in seconds into a length.
    bool decideLength()
    {
        if (secondsBudget <= 0 || seconds < timingShare * secondsBudget) {
            return false;
        }
        const auto taken = static_cast<double>(done);
        // The last step taken must lie before the fall, as it did when it was taken.
        const double shortest = std::floor((taken - 1) / (1 - fallingShare)) + 1;
        constexpr double margin = 0.98;
        length = static_cast<std::int64_t>(
            std::clamp<double>(margin * taken * secondsBudget / seconds, shortest, maxSteps));
        secondsBudget = 0;
        return true;
    }
};

} // namespace vitrine
