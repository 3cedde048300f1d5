#pragma once

#include "core/table_reading/table.h"

#include <unordered_map>

namespace vitrine {

/// What is settled about a column before its cells are seen.
struct ColumnHints {
    std::optional<ColumnKind> kind;
    std::optional<DateOrder> dateOrder;
    bool findsMissingValueCodes = true;
    const ColumnStyle* style = nullptr; ///< of the same column in the table that a run learnt from
};

/// Takes a column's cells one by one, then decides what kind of column they make.
class ColumnBuilder {
public:
    ColumnBuilder(std::optional<DecimalMark> mark, std::size_t expectedRows);

    /// `isStoredAsNumber` is that of Row.
    void add(const std::string& cell, int line, bool isStoredAsNumber);
    bool isBlank() const;

    /// Adds to `notes` whatever it had to assume.
    Column finish(std::string name, const ColumnHints& hints, std::vector<std::string>& notes) &&;

private:
    /// A distinct cell that is neither empty nor a number.
    struct Word {
        std::string text;
        int firstLine = 0;
        bool isGap = false;
        std::vector<int> rows = {};
    };

    std::vector<const Word*> words() const;
    std::size_t wordCells() const;
    void dropMissingValueCodes(const ColumnHints& hints, std::vector<std::string>& notes);
    ColumnKind guessKind() const;
    std::vector<DateOrder> possibleOrders() const;
    void finishNumbers(const ColumnHints& hints, std::vector<std::string>& notes);
    void finishDates(const ColumnHints& hints, std::vector<std::string>& notes);
    void keepGapLikeLabels(const ColumnHints& hints);
    void finishLabels(std::vector<std::string>& notes);

    Column m_column;
    int m_numbers = 0;
    std::vector<Word> m_words;
    std::unordered_map<std::string, int> m_wordIndex;
};

} // namespace vitrine
