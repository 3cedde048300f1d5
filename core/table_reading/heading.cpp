#include "core/table_reading/heading.h"

#include "core/rows/cells.h"
#include "core/table_reading/labels.h"
#include "core/table_reading/units.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Looks for the top of a table by going up from its first row of plain data.
class Ascent {
public:
    Ascent(std::span<const Row> rows, const Body& body) : m_rows(rows), m_body(body) {}

    int firstPlainRow() const
    {
        const auto plainFrom = [&](int r) {
            while (r < count() && !m_body.isPlainData(m_rows[r])) {
                ++r;
            }
            return r;
        };
        // A few numbers in a preamble are no table, if a header comes soon after them.
        constexpr int mostStrays = 4;
        int first = plainFrom(0);
        for (int r = first + 1; r < count() && r <= first + mostStrays; ++r) {
            const bool headed = first > 0 && m_body.isAllNames(m_rows[first - 1]);
            if ((!headed || !adjoins(r)) && !isRepeated(r) &&
                headsAnotherTable(m_rows[r], m_body) && count() - plainFrom(r) > mostStrays) {
                first = r = plainFrom(r);
            }
        }
        return first;
    }

    const Row* header() const
    {
        const int first = firstPlainRow();
        int header = wideAbove(first);
        if (header < 0 || isSetting(header)) {
            return nullptr;
        }
        const bool detached = header + 1 < first;
        if (detached && adjoins(header) && m_body.isWide(m_rows[header - 1]) &&
            m_rows[header].filled() == 2 && !looksLikeUnits(m_rows[header])) {
            return nullptr; // it ends a list of settings
        }
        bool isAnnotated = false;
        for (int upper = wideAbove(header); upper >= 0 && liesUnder(header, upper, isAnnotated);
             upper = wideAbove(header)) {
            isAnnotated = isAnnotated || annotates(m_rows[header], m_body);
            header = upper;
        }
        const auto [values, words] = m_body.contents(m_rows[header]);
        return values > 0 && words == 0 ? nullptr : &m_rows[header];
    }

private:
    int count() const { return static_cast<int>(m_rows.size()); }

    int wideAbove(int r) const
    {
        do {
            --r;
        } while (r >= 0 && !m_body.isWide(m_rows[r]));
        return r;
    }

    /// Whether no empty line parts the row from the one above.
    bool adjoins(int r) const
    {
        if (r == 0) {
            return false;
        }
        auto next = m_rows[r - 1].line + (m_body.isDoubleSpaced() ? 2L : 1L);
        for (const auto& cell : m_rows[r - 1].cells) {
            next += std::ranges::count(cell, '\n');
        }
        return m_rows[r].line <= next;
    }

    bool isRepeated(int r) const
    {
        return std::ranges::count(m_rows.first(r), m_rows[r].cells, &Row::cells) != 0;
    }

    /// A line of a preamble such as "Gain:,high", or "Gain,10" below "Range,5".
    bool isSetting(int r) const
    {
        const auto isNameAndValue = [&](int i) {
            const auto [values, words] = m_body.contents(m_rows[i]);
            return m_rows[i].filled() == 2 && values == 1 && words == 1 &&
                   !numberIn(m_rows[i].cells[0]) && m_rows[i].cells[0].find_first_of("<>") != 0;
        };
        const auto& name = m_rows[r].cells[0];
        return (m_rows[r].filled() == 2 && (name.ends_with(':') || name.ends_with('='))) ||
               (adjoins(r) && isNameAndValue(r) && isNameAndValue(r - 1) &&
                m_rows[r - 1].cells[0] != name);
    }

    /// Whether the lower row belongs to a table that starts at the upper one, or higher.
    bool liesUnder(int lower, int upper, bool lowerIsAnnotated) const
    {
        const auto& row = m_rows[lower];
        const auto& above = m_rows[upper];
        if (isSetting(upper)) {
            return false;
        }
        if (!annotates(row, m_body)) {
            // It is data with a word in it, or a header with a number in it.
            return row.filled() <= above.filled() || !m_body.isAllNames(above) ||
                   m_body.contents(row).words == 0;
        }
        const bool touches = upper + 1 == lower && adjoins(lower);
        if (!m_body.isAllNames(above) || above.extent() > std::ssize(row.cells) + 2 ||
            (!touches && (row.filled() <= 2 || !looksLikeUnits(row)))) {
            return false;
        }
        if (row.filled() < std::min(above.filled(), m_body.usualFilled()) || looksLikeUnits(row)) {
            return true;
        }
        // Of two rows of names, the upper heads the table unless it only groups the columns. With
        // two columns, it is more often a title that has a comma, or a setting.
        return row.filled() == above.filled() && hasDistinctCells(above) &&
               (!hasDistinctCells(row) || (row.filled() > 2 && !lowerIsAnnotated));
    }

    std::span<const Row> m_rows;
    const Body& m_body;
};

const Row* firstWideRow(std::span<const Row> rows, const Body& body)
{
    const auto found = std::ranges::find_if(rows, [&](const Row& row) { return body.isWide(row); });
    return found != rows.end() ? &*found : nullptr;
}

} // namespace

const Row* findHeader(std::span<const Row> rows, const Body& body)
{
    return body.numericColumns() == 0 ? firstWideRow(rows, body) : Ascent(rows, body).header();
}

const Row* findNames(std::span<const Row> rows, const std::vector<std::string>& names)
{
    const LabelIndex index(names);
    const auto found = std::ranges::find_if(rows, [&](const Row& row) {
        return 2 * std::ranges::count_if(row.cells, [&](auto& c) { return index.find(c) >= 0; }) >
               std::ssize(names);
    });
    return found != rows.end() ? &*found : nullptr;
}

const Row* findFirstRow(std::span<const Row> rows, const Body& body)
{
    auto first = Ascent(rows, body).firstPlainRow();
    if (first == std::ssize(rows)) {
        return firstWideRow(rows, body);
    }
    const auto isData = [&](const Row& row) {
        const auto [values, words] = body.contents(row);
        return values > 0 && words == 0 && row.cells.size() >= rows[first].cells.size();
    };
    while (first > 0 && isData(rows[first - 1])) {
        --first;
    }
    return &rows[first];
}

bool annotates(const Row& row, const Body& body)
{
    const auto [values, words] = body.contents(row);
    return body.isAllNames(row) || (words > values && looksLikeUnits(row));
}

bool headsAnotherTable(const Row& row, const Body& body)
{
    return row.filled() >= 2 && body.isAllNames(row) && hasDistinctCells(row) &&
           valuesIn(row) == 0 && body.contents(row).words >= std::min(2, body.numericColumns());
}

} // namespace vitrine
