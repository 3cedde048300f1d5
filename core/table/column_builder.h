#pragma once

#include "core/table/cells.h"
#include "core/table/table.h"

#include <unordered_map>

namespace vitrine {

/// Takes a column's cells one by one, then decides what kind of column they make.
class ColumnBuilder {
public:
    ColumnBuilder(std::string name, DecimalMark mark, std::size_t expectedRows);

    void add(const std::string& cell, int line);
    bool isBlank() const { return m_numbers == 0 && m_wordCells.empty(); }
    const std::string& name() const { return m_column.name; }
    bool hasWords() const { return !m_words.empty(); }
    /// A column without a heading, among columns with one, usually numbers the rows.
    void rename(std::string name, bool lackedHeading)
    {
        m_column.name = std::move(name);
        m_lackedHeading = lackedHeading;
    }

    void preferDateOrder(DateOrder order) { m_likelyOrder = order; }

    /// `kind` overrides the decision. Adds to `notes` whatever it had to assume.
    Column finish(std::optional<ColumnKind> kind, std::optional<DateOrder> order,
                  std::vector<std::string>& notes) &&;

private:
    ColumnKind guessKind() const;
    std::vector<DateOrder> possibleOrders() const;
    void finishNumbers(std::vector<std::string>& notes);
    void finishDates(std::optional<DateOrder> order, std::vector<std::string>& notes);
    void finishLabels(std::vector<std::string>& notes);

    Column m_column;
    DecimalMark m_mark;
    int m_numbers = 0;
    /// The cells that are neither numbers nor gaps: each one's row, and its place in `m_words`.
    std::vector<std::pair<int, int>> m_wordCells;
    std::vector<std::string> m_words;
    std::unordered_map<std::string, int> m_wordIndex;
    int m_firstWordLine = 0;
    bool m_lackedHeading = false;

    std::optional<DateOrder> m_likelyOrder;
};

} // namespace vitrine
