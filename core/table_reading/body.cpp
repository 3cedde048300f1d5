#include "core/table_reading/body.h"

#include "core/rows/cells.h"
#include "core/rows/dates.h"

#include <algorithm>
#include <map>

namespace vitrine {
namespace {

bool isValue(std::string_view cell)
{
    return numberIn(cell) || dateIn(cell, DateOrder::DayFirst) ||
           dateIn(cell, DateOrder::MonthFirst);
}

/// Rows of one length that start alike.
struct Shape {
    std::vector<int> rows;
    /// A row of values weighs far more than one of prose, or a setting and its value.
    double weight = 0;

    int middle() const { return rows[rows.size() / 2]; }
};

/// Data has the last of the weighty shapes, since what comes before a table can be long, and what
/// follows it is short.
std::span<const Row> rowsOfData(std::span<const Row> all)
{
    std::map<std::pair<std::size_t, bool>, Shape> shapes;
    double greatest = 0;
    for (int r = 0; r < std::ssize(all); ++r) {
        auto& shape = shapes[{all[r].cells.size(), isValue(all[r].cells.front())}];
        const double values = valuesIn(all[r]);
        shape.rows.push_back(r);
        shape.weight += values * values / all[r].filled() + 0.05 * all[r].filled();
    }
    for (auto& [key, shape] : shapes) {
        // However long a preamble is, it counts for a hundred lines.
        shape.weight *= std::min(1.0, 100.0 / static_cast<double>(shape.rows.size()));
        greatest = std::max(greatest, shape.weight);
    }
    const Shape* chosen = nullptr;
    for (const auto& [key, shape] : shapes) {
        const bool isWeighty =
            shape.weight == greatest || (shape.rows.size() > 3 && 8 * shape.weight > greatest);
        if (isWeighty && (chosen == nullptr || shape.middle() > chosen->middle())) {
            chosen = &shape;
        }
    }
    // The first few may be the header, or strays from the preamble.
    const int first = chosen->rows[(chosen->rows.size() + 2) / 4];
    return all.subspan(first, chosen->rows.back() + 1 - first);
}

} // namespace

int valuesIn(const Row& row)
{
    return static_cast<int>(std::ranges::count_if(row.cells, isValue));
}

bool hasDistinctCells(const Row& row)
{
    std::set<std::string_view> cells(row.cells.begin(), row.cells.end());
    cells.erase("");
    return std::ssize(cells) == row.filled();
}

int medianOf(std::span<const Row> rows, int (Row::*measure)() const)
{
    std::vector<int> values(rows.size());
    std::ranges::transform(rows, values.begin(), measure);
    std::ranges::sort(values);
    return values[values.size() / 2];
}

Body::Body(std::span<const Row> all)
{
    const auto rows = rowsOfData(all);
    m_usualFilled = medianOf(rows, &Row::filled);
    m_doubleSpaced =
        rows.size() > 3 && std::ranges::adjacent_find(rows, [](const Row& a, const Row& b) {
                               return b.line == a.line + 1;
                           }) == rows.end();
    for (const auto& row : rows) {
        const int extent = 2 * row.filled() > m_usualFilled ? row.extent() : 0;
        const bool hasValues = valuesIn(row) > 0;
        m_greatestExtent = std::max(m_greatestExtent, extent);
        m_votes.resize(m_greatestExtent);
        for (int c = 0; c < extent; ++c) {
            const auto& cell = row.cells[c];
            if (isValue(cell)) {
                ++m_votes[c];
            } else if (!isGap(cell)) {
                --m_votes[c];
                if (hasValues) {
                    m_words.emplace(c, cell);
                }
            }
        }
    }
}

int Body::numericColumns() const
{
    return static_cast<int>(std::ranges::count_if(m_votes, [](int votes) { return votes > 0; }));
}

Body::Contents Body::contents(const Row& row) const
{
    Contents counts;
    for (std::size_t c = 0; c < row.cells.size(); ++c) {
        if (isNumeric(c) && !isGap(row.cells[c])) {
            ++(isValue(row.cells[c]) ? counts.values : counts.words);
        }
    }
    return counts;
}

bool Body::isWide(const Row& row) const
{
    return row.filled() >= std::min(2, m_usualFilled) && 3 * row.filled() >= 2 * m_usualFilled - 1;
}

bool Body::isPlainData(const Row& row) const
{
    const auto [values, words] = contents(row);
    return isWide(row) && values > 0 && words == 0 && row.filled() <= m_greatestExtent + 1;
}

bool Body::isAllNames(const Row& row) const
{
    const auto [values, words] = contents(row);
    for (int c = 0; c < std::ssize(row.cells) && values == 0; ++c) {
        if (m_words.contains({c, row.cells[c]})) {
            return false;
        }
    }
    return values == 0 && words > 0;
}

} // namespace vitrine
