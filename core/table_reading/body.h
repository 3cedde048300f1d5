#pragma once

#include "core/rows/rows.h"

#include <set>
#include <span>

namespace vitrine {

/// What a table's rows of data look like. Preambles, headers and remarks are told by comparison.
class Body {
public:
    /// Finds the data among at least one row from the top of a file.
    explicit Body(std::span<const Row> all);

    bool isNumeric(std::size_t column) const
    {
        return column < m_votes.size() && m_votes[column] > 0;
    }
    int numericColumns() const;
    int usualFilled() const { return m_usualFilled; }
    /// Whether an empty line follows each row.
    bool isDoubleSpaced() const { return m_doubleSpaced; }

    /// What a row has in the numeric columns. Numbers, dates and times are values.
    struct Contents {
        int values = 0;
        int words = 0;
    };
    Contents contents(const Row& row) const;

    /// A title or a remark fills fewer cells than the table's rows do.
    bool isWide(const Row& row) const;
    /// It has values, and only values, where the table does.
    bool isPlainData(const Row& row) const;
    /// It has words where the table has values, and no word that the rows of data have.
    bool isAllNames(const Row& row) const;

private:
    int m_usualFilled = 0;
    int m_greatestExtent = 0;
    bool m_doubleSpaced = false;
    std::vector<int> m_votes;
    std::set<std::pair<int, std::string>> m_words; ///< each with its column
};

int valuesIn(const Row& row);
bool hasDistinctCells(const Row& row);
int medianOf(std::span<const Row> rows, int (Row::*measure)() const);

} // namespace vitrine
