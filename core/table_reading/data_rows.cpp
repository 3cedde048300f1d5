#include "core/table_reading/data_rows.h"

#include "core/base/text.h"
#include "core/rows/cells.h"
#include "core/table_reading/heading.h"

#include <algorithm>
#include <utility>

namespace vitrine {
namespace {

/// Counts the rows that one remark applies to, to report them in one note.
struct Tally {
    const char* remark;
    int count = 0;
    int firstLine = 0;

    void add(int line) { firstLine = count++ == 0 ? line : firstLine; }
    std::string note() const
    {
        return fmt::format("Line {}{} {}.", firstLine,
                           count > 1 ? fmt::format(" and {} more", count - 1) : "", remark);
    }
};

bool isLabelled(const Row& row, const std::vector<std::string_view>& labels)
{
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
    if (first->size() > 20 || (first->front() | 32) < 'a') {
        return false;
    }
    const auto label = lowerCase(*first);
    return std::ranges::count(labels, label.substr(0, label.find_last_not_of(":.") + 1)) != 0;
}

bool isTotal(const Row& row)
{
    static const auto labels = splitText(
        "total,totals,grand total,subtotal,sum,mean,average,summe,gesamt,mittelwert,moyenne", ',');
    return isLabelled(row, labels);
}

/// These could be names too, so they count only below a total or an empty line.
bool isStatistic(const Row& row)
{
    static const auto labels = splitText("sd,std,stdev,std dev,std. dev,standard deviation,se,sem,"
                                         "variance,median,min,max,minimum,maximum,count,n",
                                         ',');
    return isLabelled(row, labels);
}

class Sieve {
public:
    Sieve(const Layout& layout, char separator, RowsWanted wanted, const std::string& name,
          const std::function<void(const Row&)>& take)
        : m_layout(layout), m_body(layout.body), m_columns(static_cast<int>(layout.names.size())),
          m_separator(separator), m_everyRow(wanted == RowsWanted::Every), m_name(name),
          m_take(take), m_lastLine(layout.firstLine - 1),
          m_totalsAreData(std::ranges::count_if(layout.sample, isTotal) > 3)
    {
    }

    void sift(const Row& row)
    {
        if (row.line < m_layout.firstLine) {
            return;
        }
        // A sheet leaves out its empty rows.
        while (m_separator == 0 && ++m_lastLine < row.line) {
            takeEmpty({m_lastLine, {}});
        }
        if (row.extent() == 0) {
            takeEmpty(row);
        } else if (m_nextTableLine > 0) {
            ++m_rowsBeyond;
        } else if (row.isRule() || isComment(row)) {
            m_parted = m_parted || row.isRule();
        } else if (repeatsHeading(row)) {
            m_headers.add(row.line);
        } else if (isRemark(row) && !startsTable(row)) {
            m_remarks.add(row.line);
            m_parted = true;
        } else if (mayFollowTheTable(row)) {
            m_heldBack.push_back(row);
        } else if (const auto header = headerHeldBackFor(row); header != m_heldBack.end()) {
            m_nextTableLine = header->line;
            m_heldBack.erase(header, m_heldBack.end());
        } else {
            addAfterThoseHeldBack(row);
        }
    }

    std::vector<std::string> finish(bool chosen)
    {
        std::vector<std::string> notes;
        if (m_nextTableLine > 0 && !chosen && 4 * m_rowsBeyond > m_rows) {
            throw twoTables(m_name,
                            m_layout.headerLine > 0 ? m_layout.headerLine : m_layout.firstLine,
                            m_nextTableLine);
        }
        if (m_nextTableLine > 0) {
            notes.push_back(
                fmt::format("Another table starts on line {}, and was skipped.", m_nextTableLine));
        }
        for (const auto& row : m_heldBack) {
            if (row.extent() > 0) {
                (isTotal(row) || isStatistic(row) ? m_totals : m_remarks).add(row.line);
            }
        }
        for (const auto& tally : {m_remarks, m_totals, m_headers, m_short}) {
            if (tally.count > 0) {
                notes.push_back(tally.note());
            }
        }
        return notes;
    }

private:
    void takeEmpty(const Row& row)
    {
        m_parted = m_parted || !m_body.isDoubleSpaced();
        if (m_everyRow && m_separator != 0 && std::ssize(row.cells) >= m_columns) {
            addAfterThoseHeldBack(row);
        } else if (m_everyRow && !m_body.isDoubleSpaced()) {
            m_heldBack.push_back(row); // the empty lines that end a file are no rows
        }
    }

    bool isFullWidth(const Row& row) const
    {
        return m_separator == 0 ? row.filled() > 1 : std::ssize(row.cells) == m_columns;
    }

    bool isComment(const Row& row) const
    {
        if (!row.isComment()) {
            return false;
        }
        const auto& first = row.cells.front();
        const auto text = first.find_first_not_of("#/%");
        const bool isProse = text == first.npos || first[text] == ' ';
        const auto [values, words] = m_body.contents(row);
        return !isFullWidth(row) || (isProse && (m_separator == ' ' || m_columns == 1)) ||
               (isProse && values == 0 && words > 0);
    }

    bool repeatsHeading(const Row& row) const
    {
        return std::ranges::any_of(m_layout.heading, [&](const Row& line) {
            return row.cells.front() == line.cells.front() && row.extent() > 1 &&
                   std::ranges::equal(std::span(row.cells).first(row.extent()),
                                      std::span(line.cells).first(line.extent()));
        });
    }

    /// Words alone, on a line that lacks the table's cells.
    bool isRemark(const Row& row) const
    {
        const bool ragged = std::ssize(row.cells) != m_columns;
        const auto& first = row.cells.front();
        if (m_columns == 1 || (!ragged && row.extent() > 1) || isGap(first) || numberIn(first)) {
            return false;
        }
        if (m_everyRow && (!ragged || m_separator == 0)) {
            return false;
        }
        if (row.extent() == 1) {
            return ragged || first.find(' ') != std::string::npos;
        }
        return 2 * valuesIn(row) < row.extent() - 1 && m_rows > 0 && m_body.isNumeric(0);
    }

    bool startsTable(const Row& row) const
    {
        return !m_everyRow && m_parted && m_rows > 0 && headsAnotherTable(row, m_body);
    }

    /// Such a row is data only if more data follows it.
    bool mayFollowTheTable(const Row& row) const
    {
        if (m_everyRow) {
            return false;
        }
        if (isTotal(row) && !m_totalsAreData) {
            return true;
        }
        if ((!m_parted && m_heldBack.empty()) || m_rows == 0) {
            return false;
        }
        const bool isLabelForNumber = m_body.isNumeric(0) && !isGap(row.cells.front()) &&
                                      valuesIn({0, {row.cells.front()}}) == 0;
        return isStatistic(row) || isLabelForNumber || startsTable(row);
    }

    std::vector<Row>::iterator headerHeldBackFor(const Row& row)
    {
        return std::ranges::find_if(m_heldBack, [&](const Row& held) {
            return held.filled() >= row.filled() && startsTable(held);
        });
    }

    void addAfterThoseHeldBack(const Row& row)
    {
        for (const auto& earlier : std::exchange(m_heldBack, {})) {
            if (earlier.extent() > 0 && isRemark(earlier)) {
                m_remarks.add(earlier.line);
            } else {
                add(earlier);
            }
        }
        add(row);
        m_parted = false;
    }

    void add(const Row& row)
    {
        const int extent = row.extent();
        const bool tooFew = extent > 0 && std::ssize(row.cells) < m_columns && m_separator != 0;
        if (extent > m_columns && m_separator == 0) {
            m_remarks.add(row.line);
        } else if (extent > m_columns || (tooFew && m_separator == ' ')) {
            throw UnclearLayout("Line {} of {} has {} cells, and the table has {} columns.",
                                row.line, m_name, extent, m_columns);
        }
        if (tooFew) {
            m_short.add(row.line);
        }
        ++m_rows;
        m_take(row);
    }

    const Layout& m_layout;
    const Body& m_body;
    int m_columns;
    char m_separator;
    bool m_everyRow;
    const std::string& m_name;
    const std::function<void(const Row&)>& m_take;
    int m_lastLine;
    bool m_totalsAreData;

    std::vector<Row> m_heldBack;
    bool m_parted = false; ///< an empty line or a remark has come since the last row of data
    int m_rows = 0;
    int m_nextTableLine = 0;
    int m_rowsBeyond = 0;
    Tally m_remarks{"held remarks, which were skipped"};
    Tally m_totals{"held totals, which were skipped"};
    Tally m_headers{"repeated the header, which was skipped"};
    Tally m_short{"had too few cells; the rest count as missing"};
};

} // namespace

std::vector<std::string> forDataRows(RowSource& source, const Layout& layout, RowsWanted wanted,
                                     bool chosen, const std::string& name,
                                     const std::function<void(const Row&)>& take)
{
    Sieve sieve(layout, source.separator, wanted, name, take);
    source.forEach([&](const Row& row) {
        sieve.sift(row);
        return true;
    });
    return sieve.finish(chosen);
}

} // namespace vitrine
