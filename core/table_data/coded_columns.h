#pragma once

#include "core/features/encoding.h"
#include "core/table_reading/table.h"

namespace vitrine {

/// Some columns of a table, found by name, as the values that their codings take.
class CodedColumns {
public:
    /// The table must outlive this. Throws if a column is missing or of the wrong kind.
    CodedColumns(const Table& table, const std::vector<ColumnCoding>& codings);

    /// [rows, columns]; NaN where a cell is missing.
    Matrix values(std::span<const int> rows) const;
    /// A sentence for each column with labels that training never saw.
    std::vector<std::string> notesOnUnknownLabels() const;

private:
    std::vector<const Column*> m_columns;
    std::vector<ElapsedTime> m_elapsed;
    std::vector<std::vector<int>> m_levels; ///< for each column, the level of each of its labels
};

} // namespace vitrine
