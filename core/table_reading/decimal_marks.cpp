#include "core/table_reading/decimal_marks.h"

#include "core/base/error.h"

#include <algorithm>

namespace vitrine {
namespace {

/// A program that writes 1.200 for 1.2 would not write a bare 950 in the same column.
void refuseDoubtfulPoints(std::span<const Row> rows, std::size_t column, const std::string& name)
{
    const auto rowWhere = [&](auto holds) {
        return std::ranges::find_if(rows, [&](const Row& row) {
            return column < row.cells.size() && numberIn(row.cells[column]) &&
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

std::optional<DecimalMark> markByVotes(int forComma)
{
    return forComma == 0 ? std::nullopt
                         : std::optional(forComma > 0 ? DecimalMark::Comma : DecimalMark::Point);
}

/// For a column that reads under either mark, in a file that says nothing more.
std::optional<DecimalMark> markBySeparator(std::span<const Row> rows, std::size_t column,
                                           char separator, const std::string& name)
{
    if (separator == ',' || separator == 0) {
        return std::nullopt;
    }
    if (separator == ';') {
        refuseDoubtfulPoints(rows, column, name);
    }
    const auto doubtful = std::ranges::find_if(rows, [&](const Row& row) {
        return column < row.cells.size() && row.cells[column].find(',') != std::string::npos &&
               numberIn(row.cells[column]);
    });
    if (doubtful != rows.end() && separator != ';') {
        throw Error(R"(Line {} of {} has "{}", whose comma may mark decimals or thousands. Set )"
                    "decimal to comma or point.",
                    doubtful->line, name, doubtful->cells[column]);
    }
    return doubtful != rows.end() ? std::optional(DecimalMark::Comma) : std::nullopt;
}

} // namespace

DecimalMarks findMarks(std::span<const Row> rows, char separator, DecimalMarks likely,
                       const std::string& name)
{
    const auto columns = likely.size();
    std::vector<int> votes(columns);
    int overall = 0;
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < std::min(columns, row.cells.size()); ++c) {
            if (!row.isStoredAsNumber(c)) {
                const int vote = (numberIn(row.cells[c], DecimalMark::Comma) ? 1 : 0) -
                                 (numberIn(row.cells[c], DecimalMark::Point) ? 1 : 0);
                votes[c] += vote;
                overall += vote;
            }
        }
    }
    auto usual = markByVotes(overall);
    for (std::size_t c = 0; c < columns && overall == 0; ++c) {
        if (const auto mark = likely[c] || votes[c] != 0
                                  ? std::nullopt
                                  : markBySeparator(rows, c, separator, name)) {
            usual = mark;
        }
    }
    DecimalMarks marks(columns);
    for (std::size_t c = 0; c < columns; ++c) {
        marks[c] = votes[c] != 0               ? markByVotes(votes[c])
                   : overall == 0 && likely[c] ? likely[c]
                                               : usual;
    }
    return marks;
}

} // namespace vitrine
