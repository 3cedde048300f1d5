#include "core/alignment/triplet_file.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rows/cells.h"
#include "core/rows/rows.h"
#include "core/storage/npy.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr auto expectedForm = "A judgement is three 0-based indices, with the odd one last.";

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
        std::rotate(triplet.begin() + m_oddColumn, triplet.begin() + m_oddColumn + 1,
                    triplet.end());
        m_triplets.push_back(triplet);
    }

    void add(const Row& row)
    {
        if (row.extent() == 0 || row.isComment()) {
            return;
        }
        if (m_triplets.empty() && takeHeader(row)) {
            return;
        }
        m_numbers.clear();
        const std::string* word = nullptr;
        for (const auto& cell : std::span(row.cells).subspan(m_indexed ? 1 : 0)) {
            if (const auto number = numberIn(cell)) {
                m_numbers.push_back(*number);
            } else if (!cell.empty() && word == nullptr) {
                word = &cell;
            }
        }
        if (word == nullptr) {
            add(m_numbers, row.line);
        } else if (m_numbers.size() > 1 && row.filled() <= 4) {
            refuse(row.line, fmt::format(R"(has "{:.40}". {})", *word, expectedForm));
        }
        // What is left is a title or a remark.
    }

    Triplets finish()
    {
        if (m_triplets.empty()) {
            throw Error("{} holds no judgements in numbers. {}", m_name, expectedForm);
        }
        return std::move(m_triplets);
    }

private:
    /// Whether the row is a header, or some title that stands above one.
    bool takeHeader(const Row& row)
    {
        const auto isOdd = [](const std::string& cell) {
            return lowerCase(cell).find("odd") != std::string::npos;
        };
        const auto isNumber = [](const std::string& cell) { return numberIn(cell).has_value(); };
        // pandas leaves its index column unnamed, and numbers the others unless they have names.
        const bool numbered = row.cells == std::vector<std::string>{"", "0", "1", "2"};
        if (!numbered && 2 * std::ranges::count_if(row.cells, isNumber) > row.filled()) {
            return false;
        }
        m_indexed = row.extent() == 4 && row.filled() == 3 && row.cells.front().empty();
        auto names = row.cells;
        std::erase(names, "");
        const bool isTitle =
            std::ranges::any_of(names, [](const auto& cell) { return lowerCase(cell) == "out"; });
        const bool namesTheOdd =
            names.size() == 3 && !isTitle && std::ranges::count_if(names, isOdd) == 1;
        m_oddColumn = namesTheOdd ? std::ranges::find_if(names, isOdd) - names.begin() : 2;
        return true;
    }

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
    std::ptrdiff_t m_oddColumn = 2;
    bool m_indexed = false; ///< the first column numbers the rows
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

} // namespace vitrine
