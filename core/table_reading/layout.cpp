#include "core/table_reading/layout.h"

#include "core/base/text.h"
#include "core/rows/cells.h"
#include "core/table_reading/heading.h"
#include "core/table_reading/units.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Without rules and comments. A row such as "#S3,1.5" is data if one like it came before.
std::vector<Row> significantRows(const std::vector<Row>& all, char separator)
{
    std::vector<Row> rows;
    for (const auto& row : all) {
        const auto isAmongData = [&] {
            return !rows.empty() && valuesIn(row) > 0 && row.cells.front().size() > 1 &&
                   (separator == 0 || row.cells.size() == rows.back().cells.size());
        };
        if (!row.isRule() && (!row.isComment() || isAmongData())) {
            rows.push_back(row);
        }
    }
    return rows;
}

/// The units of columns that have none.
bool isAllDashes(const Row& row)
{
    return row.filled() > 1 && std::ranges::count(row.cells, "-") == row.filled();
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

/// Unquoted decimal commas cut each number in two, so the header looks like a short title.
void refuseSplitNumbers(const Row& above, const Row& first, const std::string& name)
{
    if (above.line + 1 == first.line && above.filled() >= 2 &&
        2 * above.filled() >= first.extent() &&
        std::ranges::none_of(first.cells, [](auto& cell) { return cell.find('.') != cell.npos; })) {
        throw UnclearLayout(
            "Line {} of {} has {} names, and the next line has {} cells. If its numbers "
            "have decimal commas, save it with semicolons. If that line is a title, set "
            "header_row to 0.",
            above.line, name, above.filled(), first.extent());
    }
}

/// Throws if what was taken for a preamble holds a table that rivals the one below it.
void refuseTableAbove(std::span<const Row> above, std::span<const Row> data,
                      const std::string& name)
{
    constexpr int leastRows = 5;
    int rows = 0;
    int values = 0;
    int line = 0;
    for (const auto& row : above) {
        if (const int count = valuesIn(row); count >= 2 && 2 * count >= row.filled()) {
            line = rows++ == 0 ? row.line : line;
            values += count;
        }
    }
    int valuesBelow = 0;
    for (const auto& row : data.first(rows < leastRows ? 0 : data.size())) {
        valuesBelow += valuesIn(row);
    }
    if (rows >= leastRows && 3 * values >= 2 * valuesBelow) {
        throw twoTables(name, line, data.front().line);
    }
}

/// Spaces part "Time (s)" into two cells, and a label such as "Data:" may stand before the names.
std::vector<std::string> namesBetweenSpaces(const std::vector<std::string>& words,
                                            std::size_t columns)
{
    if (words.size() <= columns) {
        return words;
    }
    std::vector<std::string> names;
    for (const auto& word : std::span(words).subspan(words.front().ends_with(':') ? 1 : 0)) {
        if (!names.empty() && (columns == 1 || word.find_first_of("([") == 0)) {
            names.back() += ' ' + word;
        } else {
            names.push_back(word);
        }
    }
    return names;
}

std::vector<std::string> namesIn(const Row& header, std::span<const Row> data, char separator,
                                 const std::string& name)
{
    std::vector names(header.cells.begin(), header.cells.begin() + header.extent());
    const std::size_t columns = medianOf(data, &Row::extent);
    if (separator == ' ') {
        names = namesBetweenSpaces(names, columns);
        if (names.size() > columns) {
            throw UnclearLayout("The header on line {} of {} has more words than the rows have "
                                "cells. Put names that have spaces in quotes, or set header_row.",
                                header.line, name);
        }
    }
    if (columns == header.cells.size() + 1 && separator != 0) {
        names.insert(names.begin(), ""); // R leaves out the heading of its row names
    }
    names.resize(std::max(names.size(), columns));
    return names;
}

} // namespace

UnclearLayout twoTables(const std::string& name, int line, int otherLine)
{
    return UnclearLayout("{} holds more than one table, at lines {} and {}. Set header_row to the "
                         "line that names the columns of the one to read.",
                         name, line, otherLine);
}

Layout findLayout(const std::vector<Row>& all, char separator, const LayoutHints& hints,
                  const std::string& name)
{
    const auto rows = significantRows(all, separator);
    if (rows.empty()) {
        throw Error("{} is empty: it has no rows{}.", name, hints.fromLine() > 1 ? " there" : "");
    }
    // A line that the user points to settles which of several tables is meant.
    constexpr std::ptrdiff_t rowsToLearnFrom = 8;
    const auto rowFrom = [&](int line) {
        return std::ranges::lower_bound(rows, line, {}, &Row::line);
    };
    const auto top = std::min(rowFrom(hints.firstLine.value_or(0)), rows.end() - 1);
    const bool pointed = hints.firstLine || hints.headerLine > 0;
    Layout layout{Body(pointed ? std::span(top, std::min(rows.end() - top, rowsToLearnFrom))
                               : std::span(rows))};
    const auto& body = layout.body;

    std::optional<Row> header;
    const auto* named = hints.names.empty() ? nullptr : findNames(all, hints.names);
    const auto* start = hints.firstLine ? &*top : findFirstRow(rows, body);
    if (hints.headerLine > 0) {
        if (all.front().line != hints.headerLine) {
            throw UnclearLayout("Line {} of {} is empty, so it cannot be the header.",
                                hints.fromLine(), name);
        }
        const bool commented = all.front().isComment() && top->line > all.front().line;
        header = commented ? commentedHeader(all, *top).value_or(all.front()) : all.front();
    } else if (!hints.headerLine) {
        const auto* found =
            named != nullptr && !named->isComment() ? named : findHeader(rows, body);
        header = found != nullptr   ? *found
                 : start != nullptr ? commentedHeader(all, *start)
                                    : std::nullopt;
    }

    auto first = rowFrom(header ? header->line + 1 : start != nullptr ? start->line : 1);
    if (header) {
        layout.headerLine = header->line;
        layout.heading = {*header};
    }
    while (header && first != rows.end() &&
           (hints.firstLine
                ? first->line < *hints.firstLine
                : annotates(*first, body) || (!hints.mayBeEmpty && isAllDashes(*first)))) {
        layout.heading.push_back(*first++);
    }
    if (first == rows.end() && !hints.mayBeEmpty) {
        throw Error("{} has a header and no rows below it.", name);
    }
    layout.firstLine =
        hints.firstLine.value_or(header ? layout.heading.back().line + 1 : first->line);
    if (layout.firstLine <= layout.headerLine) {
        throw UnclearLayout("The first row, line {}, must lie below the header, line {}.",
                            layout.firstLine, layout.headerLine);
    }
    layout.sample.assign(first, rows.end());
    if (pointed) {
        layout.sample.erase(std::ranges::find_if(layout.sample,
                                                 [&](const Row& row) {
                                                     return headsAnotherTable(row, body) &&
                                                            row.line > first->line;
                                                 }),
                            layout.sample.end());
    }
    const auto data = layout.sample.empty() ? std::span(layout.heading) : std::span(layout.sample);

    const int startLine = header ? header->line : layout.firstLine;
    if (const std::span above(rows.begin(), rowFrom(startLine)); !above.empty()) {
        if (!header && !hints.headerLine && separator == ',') {
            refuseSplitNumbers(above.back(), data.front(), name);
        }
        if (!pointed && named == nullptr) {
            refuseTableAbove(above, data, name);
        }
        layout.notes.push_back(
            fmt::format("The table starts on line {}; the text above it was skipped.", startLine));
    }

    layout.names =
        header ? namesIn(*header, data, separator, name)
               : std::vector<std::string>(std::ranges::max(data, {}, &Row::extent).extent());
    layout.units.resize(layout.names.size());
    const auto below = std::span(layout.heading).subspan(header ? 1 : 0);
    const auto likelyUnits = std::ranges::find_if(below, looksLikeUnits);
    for (const auto& row : below) {
        const auto numbers = std::ranges::count_if(
            row.cells, [](const auto& cell) { return numberIn(cell).has_value(); });
        const bool isUnits =
            likelyUnits != below.end()
                ? &row == &*likelyUnits
                : &row == &below.front() && row.filled() > std::max(1L, 2 * numbers - 1);
        for (std::size_t c = 0; isUnits && c < std::min(row.cells.size(), layout.units.size());
             ++c) {
            // A name that is merged down over this row repeats here.
            layout.units[c] = row.cells[c] != layout.names[c] ? unitIn(row.cells[c]) : "";
        }
        layout.notes.push_back(fmt::format("Line {} has no data, so it was {}.", row.line,
                                           isUnits ? "taken for the columns' units" : "skipped"));
    }
    return layout;
}

} // namespace vitrine
