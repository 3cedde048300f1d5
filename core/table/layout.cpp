#include "core/table/layout.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <span>

namespace vitrine {
namespace {

bool isNumber(std::string_view cell)
{
    return numberIn(cell).has_value();
}

bool isValue(std::string_view cell)
{
    return isNumber(cell) || dateIn(cell, DateOrder::DayFirst) ||
           dateIn(cell, DateOrder::MonthFirst);
}

template <class Measure>
int medianOf(std::span<const Row> rows, Measure measure)
{
    std::vector<int> values(rows.size());
    std::ranges::transform(rows, values.begin(), measure);
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// What the lower rows look like. Titles and headers are told apart from data by comparison.
class Body {
public:
    explicit Body(std::span<const Row> all)
    {
        const auto rows = all.subspan(std::min<std::size_t>(all.size() / 2, 30));
        m_usualFilled = medianOf(rows, &Row::filled);
        for (const auto& row : rows) {
            const int extent = row.extent();
            m_votes.resize(std::max<std::size_t>(m_votes.size(), extent));
            for (int c = 0; c < extent && 2 * row.filled() > m_usualFilled; ++c) {
                m_votes[c] += isGap(row.cells[c]) ? 0 : isValue(row.cells[c]) ? 1 : -1;
            }
        }
    }

    bool isNumeric(std::size_t column) const
    {
        return column < m_votes.size() && m_votes[column] > 0;
    }
    bool hasNumbers() const
    {
        return std::ranges::any_of(m_votes, [](int votes) { return votes > 0; });
    }

    /// A title or a remark fills fewer cells than the table's rows do.
    bool isWide(const Row& row) const
    {
        return row.filled() >= std::min(2, m_usualFilled) &&
               3 * row.filled() >= 2 * m_usualFilled - 1;
    }

    /// How many values, and how many words, the row has in the numeric columns.
    std::pair<int, int> contents(const Row& row) const
    {
        std::pair counts(0, 0);
        for (std::size_t c = 0; c < row.cells.size(); ++c) {
            if (isNumeric(c) && !isGap(row.cells[c])) {
                ++(isValue(row.cells[c]) ? counts.first : counts.second);
            }
        }
        return counts;
    }

private:
    int m_usualFilled = 0;
    std::vector<int> m_votes;
};

/// The fullest of the rows that stand together above the first row of plain data, or null.
const Row* findHeader(std::span<const Row> rows, const Body& body)
{
    const Row* header = nullptr;
    const Row* previous = nullptr;
    for (const auto& row : rows) {
        if (!body.isWide(row)) {
            continue;
        }
        const auto [values, words] = body.contents(row);
        if (!body.hasNumbers()) {
            return &row;
        }
        if (values > 0 && (words == 0 || (header != nullptr && row.filled() <= header->filled()))) {
            break;
        }
        const bool newBlock = previous != nullptr && row.line > previous->line + 1 && words > 0;
        if (header == nullptr || row.filled() + (newBlock ? 1 : 0) > header->filled()) {
            header = &row;
        }
        previous = &row;
    }
    return header;
}

/// NumPy and gnuplot write the names as a comment just above the data.
std::optional<Row> commentedHeader(const std::vector<Row>& all, const Row& first)
{
    const auto found = std::ranges::find(all, first.line, &Row::line);
    if (found == all.begin() || !std::prev(found)->isComment()) {
        return std::nullopt;
    }
    auto row = *std::prev(found);
    auto& lead = row.cells.front();
    const std::string name(
        trimmed(lead.substr(std::min(lead.find_first_not_of("#%/"), lead.size()))));
    if (name.empty() && row.extent() > first.extent()) {
        row.cells.erase(row.cells.begin());
    } else if (!name.empty()) {
        lead = name;
    }
    return row.extent() == first.extent() ? std::optional(row) : std::nullopt;
}

/// A program that writes 1.200 for 1.2 would not write a bare 950 in the same column.
void refuseDoubtfulPoints(std::span<const Row> rows, std::size_t column, const std::string& name)
{
    const auto rowWhere = [&](auto holds) {
        return std::ranges::find_if(rows, [&](const Row& row) {
            return column < row.cells.size() && isNumber(row.cells[column]) &&
                   holds(row.cells[column]);
        });
    };
    const auto hasPoint = [](const std::string& cell) { return cell.find('.') != cell.npos; };
    const auto padded =
        rowWhere([&](const auto& cell) { return hasPoint(cell) && cell.ends_with('0'); });
    if (padded != rows.end() &&
        rowWhere([&](const auto& cell) { return !hasPoint(cell) && cell != "0"; }) != rows.end()) {
        throw Error(R"(Line {} of {} has "{}", whose point may mark decimals or thousands. Set )"
                    "decimal to point or comma.",
                    padded->line, name, padded->cells[column]);
    }
}

/// Unquoted decimal commas cut each number in two, so the header looks like a short title.
void refuseSplitNumbers(const Row& above, const Row& first, const std::string& name)
{
    if (above.line + 1 == first.line && above.filled() >= 2 &&
        2 * above.filled() >= first.extent() &&
        std::ranges::none_of(first.cells, [](auto& cell) { return cell.find('.') != cell.npos; })) {
        throw Error("Line {} of {} has {} names, and the next line has {} cells. If its numbers "
                    "have decimal commas, save it with semicolons. If that line is a title, set "
                    "header_row to 0.",
                    above.line, name, above.filled(), first.extent());
    }
}

/// Each column goes by its own cells, and failing that by the rest of the table's.
std::vector<DecimalMark> findMarks(std::span<const Row> rows, std::size_t columns, char separator,
                                   std::optional<DecimalMark> likely, const std::string& name)
{
    std::vector<int> leaning(columns);
    int overall = 0;
    std::optional<std::pair<int, std::string>> doubtful;
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < std::min(columns, row.cells.size()); ++c) {
            const auto byPoint = numberIn(row.cells[c], DecimalMark::Point);
            const auto byComma = numberIn(row.cells[c], DecimalMark::Comma);
            const int vote = (byComma ? 1 : 0) - (byPoint ? 1 : 0);
            leaning[c] += vote;
            overall += vote;
            if (byPoint && byComma && byPoint != byComma &&
                row.cells[c].find(',') != std::string::npos) {
                doubtful = {row.line, row.cells[c]};
            }
        }
    }
    if (overall == 0 && likely && separator != ',') {
        overall = likely == DecimalMark::Comma ? 1 : -1;
    }
    for (std::size_t c = 0; c < columns && overall == 0 && separator == ';'; ++c) {
        refuseDoubtfulPoints(rows, c, name);
    }

    if (overall == 0 && doubtful && separator != ',' && separator != ';' && separator != 0) {
        throw Error(R"(Line {} of {} has "{}", whose comma may mark decimals or thousands. Set )"
                    "decimal to comma or point.",
                    doubtful->first, name, doubtful->second);
    }
    overall += overall == 0 && doubtful && separator == ';' ? 1 : 0;
    std::vector<DecimalMark> marks(columns);
    std::ranges::transform(leaning, marks.begin(), [&](int own) {
        return (own != 0         ? own
                : separator == 0 ? 0
                                 : overall) > 0
                   ? DecimalMark::Comma
                   : DecimalMark::Point;
    });
    return marks;
}

} // namespace

Layout findLayout(const std::vector<Row>& all, char separator, const LayoutHints& hints,
                  const std::string& name)
{
    auto rows = all;
    std::erase_if(rows, [&](const Row& row) {
        return row.isComment() || row.line < hints.headerLine.value_or(0);
    });
    if (rows.empty()) {
        throw Error("{} is empty: it has no rows{}.", name, all.empty() ? "" : " there");
    }
    const Body body(rows);
    std::optional<Row> header;
    if (const int line = hints.headerLine.value_or(0); line > 0) {
        const auto found = std::ranges::find(all, line, &Row::line);
        header = found != all.end() ? std::optional(*found) : std::nullopt;
    } else if (!hints.headerLine) {
        const auto* found = findHeader(rows, body);
        const auto first =
            std::ranges::find_if(rows, [&](const Row& row) { return body.isWide(row); });
        header = found != nullptr      ? *found
                 : first != rows.end() ? commentedHeader(all, *first)
                                       : std::nullopt;
    }

    Layout layout;
    layout.headerLine = header ? header->line : 0;
    auto first = std::ranges::find_if(
        rows, [&](const Row& row) { return header ? row.line > header->line : body.isWide(row); });
    if (header && first != rows.end() && body.contents(*first).first == 0 &&
        body.contents(*first).second > 0) {
        layout.notes.push_back(fmt::format(
            "Line {} has no numbers, so it was taken for units and skipped.", first++->line));
    }
    if (first == rows.end()) {
        throw Error("{} has a header and no rows below it.", name);
    }
    layout.firstLine = first->line;

    if (!header && !hints.headerLine && separator == ',' && first != rows.begin()) {
        refuseSplitNumbers(*std::prev(first), *first, name);
    }
    const int start = header ? header->line : first->line;
    if (const auto above =
            std::ranges::count_if(rows, [&](const Row& row) { return row.line < start; });
        above > 0) {
        layout.notes.push_back(
            fmt::format("The table starts on line {}; the text above it was skipped.", start));
    }

    const std::span<const Row> data(first, rows.end());
    layout.header = header ? header->cells : std::vector<std::string>();
    layout.header.resize(header ? header->extent() : 0);
    if (separator == ' ' && layout.header.size() > 1 && medianOf(data, &Row::extent) == 1) {
        layout.header = {fmt::to_string(fmt::join(layout.header, " "))};
    }

    const auto columns = std::max<std::size_t>(
        layout.header.size(),
        header ? medianOf(data, &Row::extent) : std::ranges::max(data, {}, &Row::extent).extent());
    if (header && columns == header->cells.size() + 1 && separator != 0) {
        layout.header.insert(layout.header.begin(),
                             ""); // R leaves out the heading of its row names
    } else if (header && separator == ' ' &&
               layout.header.size() > static_cast<std::size_t>(medianOf(data, &Row::extent))) {
        throw Error(
            "The header on line {} of {} has more words than the rows have cells. Put names that "
            "have spaces in quotes.",
            header->line, name);
    }
    layout.header.resize(columns);
    layout.marks = hints.mark ? std::vector(columns, *hints.mark)
                              : findMarks(data, columns, separator, hints.likelyMark, name);
    return layout;
}

} // namespace vitrine
