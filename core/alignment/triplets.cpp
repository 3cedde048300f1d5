#include "core/alignment/triplets.h"

#include "core/base/error.h"

namespace vitrine {
namespace {

/// Calls `visit` on each group of judgements that concern the same three items.
template <class Visit>
void forRepeats(std::span<const Triplet> triplets, Visit visit)
{
    Triplets all(triplets.begin(), triplets.end());
    std::ranges::stable_sort(all, {}, sorted);
    for (auto first = all.begin(); first != all.end();) {
        const auto last = std::find_if(first, all.end(), [&](const Triplet& other) {
            return sorted(other) != sorted(*first);
        });
        visit(std::span(first, last));
        first = last;
    }
}

} // namespace

std::optional<double> majorityCeiling(std::span<const Triplet> triplets)
{
    double shares = 0;
    double groups = 0;
    std::size_t repeats = 0;
    forRepeats(triplets, [&](std::span<const Triplet> group) {
        if (group.size() < 2) {
            return;
        }
        std::ptrdiff_t most = 0;
        for (const int item : group.front()) {
            most = std::max(most, std::ranges::count(group, item, [](auto& t) { return t[2]; }));
        }
        shares += static_cast<double>(most) / static_cast<double>(group.size());
        ++groups;
        repeats += group.size();
    });
    return 2 * repeats >= triplets.size() ? std::optional(shares / groups) : std::nullopt;
}

UsedItems::UsedItems(std::span<const Triplet> triplets)
{
    places.reserve(3 * triplets.size());
    for (const auto& triplet : triplets) {
        places.insert(places.end(), triplet.begin(), triplet.end());
    }
    std::vector<int> placeOf(places.empty() ? 0 : std::ranges::max(places) + 1);
    for (const int item : places) {
        placeOf[item] = 1;
    }
    for (int item = 0; item < std::ssize(placeOf); ++item) {
        if (placeOf[item] != 0) {
            placeOf[item] = static_cast<int>(items.size());
            items.push_back(item);
        }
    }
    std::ranges::transform(places, places.begin(), [&](int item) { return placeOf[item]; });
}

TripletSplit TripletSplit::atRandom(const Triplets& all, By by, Random random)
{
    TripletSplit split;
    if (by == By::Nothing) {
        split = {all, all};
    } else if (by == By::Items) {
        // Only 1 in 27 judgements falls wholly within a third of the items.
        const UsedItems used(all);
        const auto rank = shuffledIndices(static_cast<int>(used.items.size()), random);
        for (std::size_t t = 0; t < all.size(); ++t) {
            const auto held =
                std::ranges::count_if(std::span(used.places).subspan(3 * t, 3),
                                      [&](int place) { return rank[place] % 3 == 0; });
            if (held % 3 == 0) {
                (held == 0 ? split.train : split.test).push_back(all[t]);
            }
        }
    } else {
        int groups = 0;
        forRepeats(all, [&](auto) { ++groups; });
        const auto rank = shuffledIndices(groups, random);
        const int held = groups < 1000 ? (groups + 3) / 5 : groups / 10;
        forRepeats(all, [&, next = rank.begin()](std::span<const Triplet> group) mutable {
            auto& side = *next++ < held ? split.test : split.train;
            side.insert(side.end(), group.begin(), group.end());
        });
    }
    if (split.train.empty() || split.test.empty()) {
        throw Error("{} judgements are too few to hold some out for testing. Make more, or name "
                    "a file of test judgements.",
                    all.size());
    }
    return split;
}

} // namespace vitrine
