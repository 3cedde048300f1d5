#include "core/table_data/coded_columns.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table_reading/labels.h"

namespace vitrine {

CodedColumns::CodedColumns(const Table& table, const std::vector<ColumnCoding>& codings)
{
    const LabelIndex names(table.names());
    for (const auto& coding : codings) {
        const int index = names.find(coding.name());
        if (index < 0) {
            table.throwMissing(coding.name());
        }
        const auto& column = table.columns[index];
        if (column.kind != coding.kind ||
            (column.kind == ColumnKind::Date && !column.problem.empty() &&
             column.missing() < table.rows())) {
            throw Error("The column {} of {} cannot be read as a {}{}.", column.name, table.name,
                        nameOf(coding.kind), column.problem.empty() ? "" : ": " + column.problem);
        }
        m_columns.push_back(&column);
        m_elapsed.push_back(coding.elapsed);
        const LabelIndex known(coding.levels);
        auto& levels = m_levels.emplace_back();
        for (const auto& label : column.labels) {
            levels.push_back(known.find(label));
        }
    }
}

Matrix CodedColumns::values(std::span<const int> rows) const
{
    Matrix result(static_cast<int>(rows.size()), static_cast<int>(m_columns.size()));
    for (int c = 0; c < result.columns; ++c) {
        const auto& levels = m_levels[c];
        for (int r = 0; r < result.rows; ++r) {
            const double value = m_columns[c]->values[rows[r]];
            result(r, c) = levels.empty() || std::isnan(value) ? m_elapsed[c].at(value)
                                                               : levels[static_cast<int>(value)];
        }
    }
    return result;
}

std::vector<std::string> CodedColumns::notesOnUnknownLabels() const
{
    std::vector<std::string> notes;
    for (std::size_t c = 0; c < m_columns.size(); ++c) {
        const auto& levels = m_levels[c];
        if (const auto first = std::ranges::find(levels, -1); first != levels.end()) {
            notes.push_back(fmt::format(R"({} has {} that training never saw, such as "{:.40}".)",
                                        m_columns[c]->name,
                                        counted(std::ranges::count(levels, -1), "value"),
                                        m_columns[c]->labels[first - levels.begin()]));
        }
    }
    return notes;
}

} // namespace vitrine
