#include "core/alignment/triplets.h"

#include "core/base/error.h"
#include "core/storage/npy.h"
#include "core/table/cells.h"
#include "core/table/rows.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr auto expectedForm = "A judgement is three 0-based indices, with the odd one last.";

Triplet sorted(Triplet triplet)
{
    std::ranges::sort(triplet);
    return triplet;
}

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

class Collector {
public:
    Collector(const Path& path, const char* unit, ItemRange items)
        : m_name(path.string()), m_unit(unit), m_items(std::move(items))
    {
    }

    void add(std::span<const double> numbers, int line)
    {
        if (numbers.size() != 3) {
            refuse(line, fmt::format("has {} numbers. {}", numbers.size(), expectedForm));
        }
        if (std::ssize(m_triplets) == maxRows) {
            refuse(line, fmt::format("is past the limit of {} judgements.", maxRows));
        }
        Triplet triplet{};
        std::ranges::transform(numbers, triplet.begin(), [&](double x) { return index(x, line); });
        if (const auto [low, middle, high] = sorted(triplet); low == middle || middle == high) {
            refuse(line, fmt::format("names item {} twice. The three must differ.", middle));
        }
        m_triplets.push_back(triplet);
    }

    void add(const Row& row)
    {
        if (row.extent() == 0 || row.isComment()) {
            return;
        }
        m_numbers.clear();
        const std::string* word = nullptr;
        for (const auto& cell : row.cells) {
            auto number = numberIn(cell, DecimalMark::Point);
            if (number = number ? number : numberIn(cell, DecimalMark::Comma); number) {
                m_numbers.push_back(*number);
            } else if (!cell.empty() && word == nullptr) {
                word = &cell;
            }
        }
        if (word == nullptr) {
            add(m_numbers, row.line);
        } else if (m_numbers.size() + 1 == std::size_t(row.filled()) && row.filled() >= 3) {
            refuse(row.line, fmt::format(R"(has "{:.40}". {})", *word, expectedForm));
        }
        // What is left is a title, a header or a remark.
    }

    Triplets finish()
    {
        if (m_triplets.empty()) {
            throw Error("{} holds no judgements. {}", m_name, expectedForm);
        }
        return std::move(m_triplets);
    }

private:
    [[noreturn]] void refuse(int line, const std::string& cause) const
    {
        throw Error("{} {} of {} {}", m_unit, line, m_name, cause);
    }

    int index(double number, int line) const
    {
        if (number < 0 || number != std::floor(number)) {
            refuse(line, fmt::format("has {}, which is out of range. {}", number, expectedForm));
        }
        if (number >= m_items.count) {
            refuse(line, fmt::format("has the index {}, which is out of range: {}.{}", number,
                                     m_items.origin.empty()
                                         ? fmt::format("there may be {} items", maxItems)
                                         : m_items.origin,
                                     number == m_items.count ? " Indices count from 0." : ""));
        }
        return static_cast<int>(number);
    }

    std::string m_name;
    const char* m_unit;
    ItemRange m_items;
    Triplets m_triplets;
    std::vector<double> m_numbers;
};

} // namespace

Triplets readTriplets(const Path& path, const ItemRange& items)
{
    const bool isArray = extensionOf(path) == ".npy";
    Collector collector(path, isArray ? "Row" : "Line", items);
    if (isArray) {
        const auto matrix = decodeNpy(readFile(path), path.string());
        for (int r = 0; r < matrix.rows; ++r) {
            collector.add({matrix.row(r), std::size_t(matrix.columns)}, r + 1);
        }
    } else {
        openRows(path)->forEach([&](const Row& row) {
            collector.add(row);
            return true;
        });
    }
    return collector.finish();
}

std::string tripletsText(std::span<const Triplet> triplets)
{
    std::string text;
    for (const auto& triplet : triplets) {
        fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(triplet, " "));
    }
    return text;
}

std::optional<double> majorityCeiling(std::span<const Triplet> triplets)
{
    double shares = 0;
    std::size_t groups = 0;
    forRepeats(triplets, [&](std::span<const Triplet> group) {
        std::ptrdiff_t most = 0;
        for (const int item : group.front()) {
            most = std::max(most, std::ranges::count(group, item, [](auto& t) { return t[2]; }));
        }
        shares += static_cast<double>(most) / static_cast<double>(group.size());
        ++groups;
    });
    return groups < triplets.size() ? std::optional(shares / static_cast<double>(groups))
                                    : std::nullopt;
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
    if (by == By::Items) {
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
