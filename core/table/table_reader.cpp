#include "core/table/table_reader.h"

#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/data_spec.h"
#include "core/table/column_builder.h"
#include "core/table/synthetic.h"

#include <algorithm>
#include <set>

namespace vitrine {
namespace {

/// Counts the rows that were skipped for one reason, to report them in one note.
struct Skipped {
    const char* reason;
    int count = 0;
    int firstLine = 0;

    void add(int line) { firstLine = count++ == 0 ? line : firstLine; }
    void report(std::vector<std::string>& notes) const
    {
        if (count > 0) {
            notes.push_back(fmt::format("Line {}{} {}.", firstLine,
                                        count > 1 ? fmt::format(" and {} more", count - 1) : "",
                                        reason));
        }
    }
};

bool isSummary(const Row& row)
{
    static const auto words = splitText("total,totals,grand total,subtotal,sum,mean,average", ',');
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
    auto label = first->size() < 14 ? lowerCase(*first) : "";
    return std::ranges::count(words, label.ends_with(':') ? label.substr(0, label.size() - 1)
                                                          : label) != 0;
}

/// Takes the rows of a file into columns.
class Reader {
public:
    Reader(const Path& path, RowSource& source, const Recipe& recipe)
        : m_name(path.string()), m_source(source), m_recipe(recipe)
    {
        const auto sample = source.sample();
        m_layout = findLayout(sample, source.separator, recipe.hints, m_name);
        std::size_t bytes = 0;
        for (const auto& row : sample) {
            for (const auto& cell : row.cells) {
                bytes += cell.size() + 1;
            }
            m_summaries += isSummary(row) ? 1 : 0;
        }
        const double expected =
            source.separator == 0 ? 0 : 1.0 * file_size(path) * sample.size() / bytes;
        if (expected > 2.0 * maxRows || std::ssize(m_layout.header) > maxColumns) {
            refuseSize();
        }
        requireMemory(expected * sizeof(double) * m_layout.header.size(), "This table");
        for (std::size_t c = 0; c < m_layout.header.size(); ++c) {
            auto name = m_layout.header[c];
            std::erase(name, '\r');
            std::ranges::replace(name, '\n', ' ');
            m_columns.emplace_back(name, m_layout.marks[c],
                                   static_cast<std::size_t>(1.1 * expected));
        }
    }

    Table read()
    {
        m_source.forEach([this](const Row& row) {
            take(row);
            return true;
        });
        Table table{
            m_name, {}, m_layout.notes, m_source.sheets, m_source.sheet, m_layout.headerLine};
        if (m_source.sheets.size() > 1) {
            table.notes.push_back(fmt::format("This is the sheet {}, of: {}.", m_source.sheet,
                                              fmt::join(m_source.sheets, ", ")));
        }
        for (const auto& row : m_heldBack) {
            (isSummary(row) ? m_totals : m_remarks).add(row.line);
        }
        for (const auto& skipped : {m_remarks, m_totals, m_headers, m_short}) {
            skipped.report(table.notes);
        }
        finishColumns(table);
        return table;
    }

private:
    [[noreturn]] void refuseSize() const
    {
        throw Error("{} is too large: a table may have {} rows and {} columns.", m_name, maxRows,
                    maxColumns);
    }

    void take(const Row& row)
    {
        const int extent = row.extent();
        const int columns = static_cast<int>(m_columns.size());
        if (row.line < m_layout.firstLine || extent == 0 || row.isComment()) {
            return;
        }
        if (m_layout.headerLine > 0 && extent <= columns &&
            std::equal(row.cells.begin(), row.cells.begin() + extent, m_layout.header.begin()) &&
            extent > 1) {
            m_headers.add(row.line);
        } else if (isRemark(row)) {
            m_remarks.add(row.line);
        } else if (isSummary(row) && m_summaries < 4) {
            m_heldBack.push_back(row); // a total only if no data follows it
        } else {
            for (const auto& earlier : std::exchange(m_heldBack, {})) {
                add(earlier);
            }
            add(row);
        }
    }

    /// Words alone, on a line that lacks the table's cells.
    bool isRemark(const Row& row) const
    {
        const bool ragged = row.cells.size() != m_columns.size();
        const auto isNumber = [](const std::string& cell) { return numberIn(cell).has_value(); };
        if (m_columns.size() == 1 || (!ragged && row.extent() > 1) || isGap(row.cells.front()) ||
            isNumber(row.cells.front())) {
            return false;
        }
        if (row.extent() == 1) {
            return ragged || row.cells.front().find(' ') != std::string::npos;
        }
        return 2 * std::ranges::count_if(row.cells, isNumber) < row.extent() - 1 && m_rows > 0 &&
               !m_columns.front().hasWords();
    }

    void add(const Row& row)
    {
        const auto columns = m_columns.size();
        const bool tooFew = row.cells.size() < columns && m_source.separator != 0;
        if (row.extent() > std::ssize(m_columns) && m_source.separator == 0) {
            m_remarks.add(row.line);
        } else if (row.extent() > std::ssize(m_columns) || (tooFew && m_source.separator == ' ')) {
            throw Error("Line {} of {} has {} cells, and the table has {} columns.", row.line,
                        m_name, row.extent(), columns);
        }
        if (tooFew) {
            m_short.add(row.line);
        }
        if (++m_rows > maxRows) {
            refuseSize();
        }
        static const std::string empty;
        for (std::size_t c = 0; c < columns; ++c) {
            m_columns[c].add(c < row.cells.size() ? row.cells[c] : empty, row.line);
        }
    }

    void finishColumns(Table& table)
    {
        std::set<std::string> taken;
        for (auto& builder : m_columns) {
            if (builder.name().empty() && builder.isBlank()) {
                continue;
            }
            const bool unnamed = builder.name().empty();
            const auto stem =
                unnamed ? fmt::format("column{}", table.columns.size() + 1) : builder.name();
            auto name = stem;
            for (int n = 2; !taken.insert(name).second; ++n) {
                name = fmt::format("{} ({})", stem, n);
            }
            name = m_recipe.renames.contains(name) ? m_recipe.renames.at(name) : name;
            const auto kind = m_recipe.kinds.contains(name) ? std::optional(m_recipe.kinds.at(name))
                                                            : std::nullopt;
            if (m_recipe.likelyDateOrders.contains(name)) {
                builder.preferDateOrder(m_recipe.likelyDateOrders.at(name));
            }

            builder.rename(name, unnamed && m_layout.headerLine > 0);
            table.columns.push_back(
                std::move(builder).finish(kind, m_recipe.dateOrder, table.notes));
        }
    }

    std::string m_name;
    RowSource& m_source;
    const Recipe& m_recipe;
    Layout m_layout;
    std::vector<ColumnBuilder> m_columns;
    std::vector<Row> m_heldBack;
    int m_rows = 0;
    int m_summaries = 0;
    Skipped m_remarks{"held remarks, which were skipped"};
    Skipped m_totals{"held totals, which were skipped"};
    Skipped m_headers{"repeated the header, which was skipped"};
    Skipped m_short{"had too few cells; the rest count as missing"};
};

Table readFileAsTable(const Path& path, const Recipe& recipe)
{
    const auto source = openRows(path, recipe.sheet);
    return Reader(path, *source, recipe).read();
}

} // namespace

Table readTable(const std::string& source, const Recipe& recipe)
{
    auto table =
        isFormulaSource(source) ? synthesiseTable(source) : readFileAsTable(source, recipe);
    if (const auto names = table.names();
        std::set(names.begin(), names.end()).size() != names.size()) {
        throw Error("Renaming leaves two columns of {} with the same name.", table.name);
    }
    for (const auto& [name, formula] : recipe.derived) {
        addDerivedColumn(table, name, formula);
    }
    if (!recipe.filter.empty()) {
        filterRows(table, recipe.filter);
    }
    return table;
}

} // namespace vitrine
