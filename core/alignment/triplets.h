#pragma once

#include "core/base/random.h"
#include "core/storage/files.h"

#include <array>
#include <optional>
#include <span>

namespace vitrine {

/// One judgement: the pair that was kept, then the odd one out.
using Triplet = std::array<int, 3>;
using Triplets = std::vector<Triplet>;

constexpr int maxItems = 2'000'000;
constexpr double chanceAgreement = 1.0 / 3;

/// The things that indices refer to.
struct ItemRange {
    int count = maxItems;
    std::string origin = {}; ///< completes "index 9 is out of range: …"
};

/// Three 0-based indices a row, as text, a spreadsheet or .npy. Errors name the line.
Triplets readTriplets(const Path& path, const ItemRange& items = {});
std::string tripletsText(std::span<const Triplet> triplets);

/// The majority's share, averaged over each three items that were judged; nothing if none repeat.
std::optional<double> majorityCeiling(std::span<const Triplet> triplets);

/// The items that triplets name, and the triplets as places in that list.
struct UsedItems {
    explicit UsedItems(std::span<const Triplet> triplets);

    std::vector<int> items;  ///< ascending
    std::vector<int> places; ///< [triplets, 3]
};

struct TripletSplit {
    enum class By { Triplets, Items };

    /// Judgements of the same three items stay on one side. By items, the sides share no item, and
    /// judgements that mix them are dropped.
    static TripletSplit atRandom(const Triplets& all, By by, Random random);

    Triplets train;
    Triplets test;
};

} // namespace vitrine
