#include "core/table_reading/table_reader.h"

#include "core/base/compute.h"
#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/sources/data_spec.h"
#include "core/table_reading/column_builder.h"
#include "core/table_reading/decimal_marks.h"
#include "core/table_reading/derived_columns.h"
#include "core/table_reading/labels.h"
#include "core/table_reading/row_counters.h"
#include "core/table_reading/synthetic.h"

#include <algorithm>
#include <set>

namespace vitrine {
namespace {

/// On one line, with single spaces.
std::string tidyName(std::string name)
{
    if (name.find_first_of("\r\n") != name.npos) {
        std::ranges::replace(name, '\r', '\n');
        auto lines = splitText(name, '\n');
        std::erase(lines, "");
        name = fmt::to_string(fmt::join(lines, " "));
    }
    return composed(name);
}

/// In format version 1, only the English errors of a spreadsheet were told from comments.
bool wasAComment(const Row& row)
{
    static const auto english = splitText("#n/a,#div/0!,#value!,#ref!,#num!,#name?,#null!", ',');
    const auto first = lowerCase(row.cells.front());
    return row.isComment() ||
           (first.starts_with('#') && isGap(first) && std::ranges::count(english, first) == 0);
}

/// Takes the rows of a file into columns.
class Reader {
public:
    Reader(const Path& path, const Recipe& recipe)
        : m_name(path.string()), m_recipe(recipe), m_source(openRows(path, recipe.rowOptions())),
          m_layout(findTable()), m_styleIndex(styledNames())
    {
        std::size_t bytes = 1;
        for (const auto& row : m_layout.sample) {
            for (const auto& cell : row.cells) {
                bytes += cell.size() + 1;
            }
        }
        const double expected =
            m_source->separator == 0 ? 0 : 1.0 * file_size(path) * m_layout.sample.size() / bytes;
        if (expected > 2.0 * maxRows || std::ssize(m_layout.names) > maxColumns) {
            refuseSize();
        }
        requireMemory(expected * sizeof(double) * m_layout.names.size(), "This table");
        for (const auto mark : decimalMarks()) {
            m_builders.emplace_back(mark, static_cast<std::size_t>(1.1 * expected));
        }
    }

    Table read()
    {
        Table table{m_name,
                    {},
                    {},
                    m_layout.notes,
                    m_source->sheets,
                    m_source->sheet,
                    m_source->separator,
                    m_layout.headerLine};
        if (table.sheets.size() > 1) {
            table.notes.push_back(fmt::format("This is the sheet {}, of: {}.", table.sheet,
                                              fmt::join(table.sheets, ", ")));
        }
        std::vector<std::vector<std::string>> cells(m_recipe.keepsCells ? m_builders.size() : 0);
        const bool chosen = m_recipe.hints.headerLine || m_recipe.hints.firstLine;
        const auto notes =
            forDataRows(*m_source, m_layout, m_recipe.rows, chosen, m_name, [&](const Row& row) {
                if (std::ssize(table.lines) == maxRows) {
                    refuseSize();
                }
                const bool isVersion1 = m_recipe.style.isVersion1;
                if (isVersion1 && wasAComment(row)) {
                    return;
                }
                table.lines.push_back(row.line);
                static const std::string empty;
                for (std::size_t c = 0; c < m_builders.size(); ++c) {
                    const auto& cell = c < row.cells.size() ? row.cells[c] : empty;
                    const bool isLeftEmpty = isVersion1 &&
                                             cell.find_first_of("0123456789") == cell.npos &&
                                             numberIn(cell);
                    m_builders[c].add(isLeftEmpty ? empty : cell, row.line,
                                      row.isStoredAsNumber(c));
                    if (m_recipe.keepsCells) {
                        cells[c].push_back(cell);
                    }
                }
            });
        table.notes.insert(table.notes.end(), notes.begin(), notes.end());
        std::set<std::string> taken;
        for (std::size_t c = 0; c < m_builders.size(); ++c) {
            // A table without a header keeps every column, so that their numbers stay the same.
            const bool lacksHeading = m_layout.names[c].empty() && m_layout.headerLine > 0;
            const auto stem = m_layout.names[c].empty()
                                  ? fmt::format("column{}", table.columns.size() + 1)
                                  : tidyName(m_layout.names[c]);
            if (m_layout.names[c].empty() && m_builders[c].isBlank() &&
                (lacksHeading || styleOf(renamed(stem)) == nullptr)) {
                continue;
            }
            auto name = stem;
            for (int n = 2; !taken.insert(name).second; ++n) {
                name = fmt::format("{} ({})", stem, n);
            }
            auto& column = table.columns.emplace_back(finish(c, renamed(name), table.notes));
            column.numbersTheRows = column.kind == ColumnKind::Number &&
                                    !m_recipe.kinds.contains(column.name) &&
                                    numbersTheRows(column, lacksHeading);
            if (m_recipe.keepsCells) {
                column.cells = std::move(cells[c]);
            }
        }
        return table;
    }

private:
    [[noreturn]] void refuseSize() const
    {
        throw Error("{} is too large: a table may have {} rows and {} columns.", m_name, maxRows,
                    maxColumns);
    }

    Layout findTable() const
    {
        const auto& hints = m_recipe.hints;
        auto sample = m_source->sample(2000, hints.fromLine());
        // In a lone column that is known by its name, a comma parts nothing.
        if (m_source->separator != 0 && !sample.empty() && hints.names.size() == 1 &&
            sample.front().cells.size() == 1 &&
            LabelIndex(hints.names).find(sample.front().cells.front()) == 0) {
            m_source->separator = ';';
            sample = m_source->sample();
        }
        auto layout = findLayout(sample, m_source->separator, hints, m_name);
        if (m_recipe.style.isVersion1 && layout.heading.size() > 2) {
            layout.firstLine = layout.heading[2].line;
            layout.heading.resize(2);
        }
        return layout;
    }

    std::vector<std::string> styledNames() const
    {
        std::vector<std::string> names;
        names.reserve(m_recipe.style.columns.size());
        for (const auto& [name, style] : m_recipe.style.columns) {
            names.push_back(name);
        }
        return names;
    }

    std::string renamed(const std::string& name) const
    {
        const auto found = m_recipe.renames.find(name);
        return found != m_recipe.renames.end() ? found->second : name;
    }

    const ColumnStyle* styleOf(const std::string& name) const
    {
        const int index = m_styleIndex.find(name);
        return index < 0 ? nullptr : &std::next(m_recipe.style.columns.begin(), index)->second;
    }

    DecimalMarks decimalMarks() const
    {
        DecimalMarks marks(m_layout.names.size(), m_recipe.mark);
        if (m_recipe.mark) {
            return marks;
        }
        // A file that is parted by commas, when the run's own was not, has decimal points.
        const bool isAlike = m_source->separator != ',' || m_recipe.style.separator == ',';
        for (std::size_t c = 0; c < marks.size() && isAlike; ++c) {
            const auto& name = m_layout.names[c];
            const auto* style =
                styleOf(renamed(name.empty() ? fmt::format("column{}", c + 1) : tidyName(name)));
            marks[c] = style != nullptr && style->mark ? style->mark : m_recipe.likelyMark;
        }
        return findMarks(m_layout.sample, m_source->separator, marks, m_name);
    }

    Column finish(std::size_t c, const std::string& name, std::vector<std::string>& notes)
    {
        const auto kind = m_recipe.kinds.find(name);
        auto column =
            std::move(m_builders[c])
                .finish(name,
                        {kind != m_recipe.kinds.end() ? std::optional(kind->second) : std::nullopt,
                         m_recipe.dateOrder, m_recipe.findsMissingValueCodes, styleOf(name)},
                        notes);
        column.unit = m_layout.units[c];
        return column;
    }

    std::string m_name;
    const Recipe& m_recipe;
    std::unique_ptr<RowSource> m_source;
    Layout m_layout;
    LabelIndex m_styleIndex;
    std::vector<ColumnBuilder> m_builders;
};

} // namespace

Table readTable(const std::string& source, const Recipe& recipe)
{
    auto table = isFormulaSource(source) ? synthesiseTable(source) : Reader(source, recipe).read();
    if (isFormulaSource(source)) {
        table.lines = allIndices(table.rows(), 1);
    }
    if (const auto names = table.names();
        std::set(names.begin(), names.end()).size() != names.size()) {
        throw Error("Renaming leaves two columns of {} with the same name.", table.name);
    }
    for (const auto& [name, formula] : recipe.derived) {
        addDerivedColumn(table, name, formula, UnknownLabels::Refused);
    }
    if (!recipe.filter.empty()) {
        filterRows(table, recipe.filter);
    }
    if (!recipe.leftOutLines.empty()) {
        leaveOutLines(table, recipe.leftOutLines);
    }
    return table;
}

} // namespace vitrine
