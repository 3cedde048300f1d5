#include "core/features/split.h"

#include "core/base/error.h"
#include "core/base/indices.h"
#include "core/base/random.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace vitrine {
namespace {

using Groups = std::vector<std::vector<int>>;

/// One for each row. `hashes` may be those of other columns, to which these are added.
std::vector<std::uint64_t> hashesOf(std::span<const Column> table, const std::vector<int>& columns,
                                    std::vector<std::uint64_t> hashes = {})
{
    hashes.resize(table.front().values.size());
    for (const int c : columns) {
        for (std::size_t r = 0; r < hashes.size(); ++r) {
            const auto mixed =
                (hashes[r] ^ std::bit_cast<std::uint64_t>(table[c].values[r] + 0.0)) *
                0x9e3779b97f4a7c15;
            hashes[r] = std::rotl(mixed, 29) + 1;
        }
    }
    return hashes;
}

/// Whether there are so many different rows of inputs that those held out leave every level of
/// each input well known.
bool hasManyDistinctInputs(std::span<const Column> table, const std::vector<int>& inputs,
                           const std::vector<std::uint64_t>& hashes)
{
    constexpr std::size_t leastDistinct = 20;
    constexpr std::size_t leastPerLevel = 3;
    std::size_t needed = leastDistinct;
    for (const int input : inputs) {
        needed = std::max(needed, leastPerLevel * table[input].labels.size());
    }
    std::unordered_set<std::uint64_t> distinct;
    return std::ranges::any_of(hashes, [&](std::uint64_t hash) {
        distinct.insert(hash);
        return distinct.size() >= needed;
    });
}

/// The sets of rows that must stay together, in the order of their last rows.
Groups inseparableRows(std::span<const Column> table, const SplitOptions& options)
{
    const int rows = static_cast<int>(table.front().values.size());
    auto leader = allIndices(rows);
    const auto leaderOf = [&](int row) {
        while (leader[row] != row) {
            row = leader[row] = leader[leader[row]];
        }
        return row;
    };
    const auto joinAlike = [&](const std::vector<std::uint64_t>& keys) {
        std::unordered_map<std::uint64_t, int> first;
        for (int r = 0; const auto hash : keys) {
            const auto [low, high] =
                std::minmax({leaderOf(first.emplace(hash, r).first->second), leaderOf(r)});
            leader[low] = high;
            ++r;
        }
    };
    auto hashes = hashesOf(table, options.inputs);
    // Rows that are split by order or by group are meant to be held out as they stand.
    if (!options.keepsReplicatesTogether || options.by != SplitOptions::By::Random ||
        options.group >= 0 || !hasManyDistinctInputs(table, options.inputs, hashes)) {
        hashes = hashesOf(table, options.targets, std::move(hashes));
    }
    joinAlike(hashes);
    if (options.group >= 0) {
        joinAlike(hashesOf(table, {options.group}));
    }
    Groups groups(rows);
    for (int r = 0; r < rows; ++r) {
        if (std::ranges::none_of(options.targets,
                                 [&](int c) { return std::isnan(table[c].values[r]); })) {
            groups[leaderOf(r)].push_back(r);
        }
    }
    std::erase_if(groups, std::mem_fn(&std::vector<int>::empty));
    return groups;
}

/// Moves groups from the end into `part` until it has about `wanted` rows, leaving `spare` behind.
void takeRows(Groups& groups, std::vector<int>& part, double wanted, std::size_t spare)
{
    while (groups.size() > spare &&
           (part.empty() ||
            static_cast<double>(2 * part.size() + groups.back().size()) <= 2 * wanted)) {
        part.insert(part.end(), groups.back().begin(), groups.back().end());
        groups.pop_back();
    }
}

} // namespace

Split splitRows(std::span<const Column> table, const SplitOptions& options, const std::string& name)
{
    const auto& [inputs, targets, group, by, testShare, validationShare, seed, fold, replicates] =
        options;
    auto groups = inseparableRows(table, options);
    const std::size_t least = group < 0 ? foldCount : 3;
    if (groups.size() < least) {
        throw Error("{} has too few {}: it has {}, and fitting needs at least {}.", name,
                    group < 0 ? "distinct rows with a target" : "groups", groups.size(), least);
    }
    double rows = 0;
    for (const auto& members : groups) {
        rows += static_cast<double>(members.size());
    }
    auto random = randomFor(seed, Stream::Split);
    if (by != SplitOptions::By::Last) {
        shuffle(groups, random);
    }
    Split split;
    if (fold >= 0) {
        const auto count = groups.size();
        const auto end = groups.begin() + (fold + 1) * count / foldCount;
        const auto size = (fold + 1) * count / foldCount - fold * count / foldCount;
        std::rotate(groups.begin(), end, groups.end());
        takeRows(groups, split.test, rows, count - size);
    } else if (testShare > 0) {
        takeRows(groups, split.test, testShare * rows, 2);
    }
    constexpr double mostValidationRows = 5000;
    takeRows(groups, split.validation, std::min(mostValidationRows, validationShare * rows), 1);
    // Training rows are in random order, so that the first few are a fair sample.
    takeRows(groups, split.train, rows, 0);
    shuffle(split.train, random);
    return split;
}

} // namespace vitrine
