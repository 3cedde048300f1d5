#pragma once

#include "core/base/random.h"

#include <array>
#include <optional>
#include <span>

namespace vitrine {

/// One judgement: the pair that was kept, then the odd one out.
using Triplet = std::array<int, 3>;
using Triplets = std::vector<Triplet>;

constexpr int maxItems = 2'000'000;
constexpr double chanceAgreement = 1.0 / 3;

inline Triplet sorted(Triplet triplet)
{
    std::ranges::sort(triplet);
    return triplet;
}

/// The majority's share, averaged over the triplets that repeat. Nothing unless those make up at
/// least half of the judgements.
std::optional<double> majorityCeiling(std::span<const Triplet> triplets);

/// The items that triplets name, and the triplets as places in that list.
struct UsedItems {
    explicit UsedItems(std::span<const Triplet> triplets);

    std::vector<int> items;  ///< ascending
    std::vector<int> places; ///< [triplets, 3]
};

struct TripletSplit {
    enum class By { Triplets, Items, Nothing };

    /// Judgements of the same three items stay on one side. By items, the sides share no item, and
    /// judgements that mix them are dropped. By nothing, both sides have them all.
    static TripletSplit atRandom(const Triplets& all, By by, Random random);

    Triplets train;
    Triplets test;
};

} // namespace vitrine
