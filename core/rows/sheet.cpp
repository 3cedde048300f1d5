#include "core/rows/sheet.h"

#include "core/base/error.h"

#include <algorithm>
#include <span>

namespace vitrine {
namespace {

/// As a spreadsheet shows it, such as AB12.
std::string addressOf(CellRange cell)
{
    std::string letters;
    for (int column = cell.column; column >= 0; column = column / 26 - 1) {
        letters.insert(letters.begin(), static_cast<char>('A' + column % 26));
    }
    return letters + std::to_string(cell.row + 1);
}

std::pair<int, int> placeOf(const Sheet::Entry& entry)
{
    return {entry.range.row, entry.range.column};
}

/// How many cells of ordinary length a value counts for.
double weightOf(const SheetValue& value)
{
    constexpr double bytesPerCell = 16;
    return std::max(1.0, static_cast<double>(value.text().size()) / bytesPerCell);
}

/// A few bytes of a file can stand for billions of cells, so they are counted before any is made.
/// The entries are in order.
void requireWithinLimits(const Sheet& sheet, const std::string& where)
{
    constexpr double freeCells = 10'000'000;
    constexpr double cellsPerEntry = 100;
    constexpr std::size_t maxCellBytes = 1 << 20;

    double cells = 0;
    int height = 0;
    int width = 0;
    CellRange previous{.row = -1};
    for (const auto& [range, value] : sheet.entries) {
        if (value.text().size() > maxCellBytes) {
            throw Error("Cell {} of {} holds more than 1 MB.", addressOf(range), where);
        }
        const int from = range.row == previous.row ? previous.column + previous.columns : 0;
        const int skipped = std::max(0, range.column - from);
        cells += range.rows * (skipped + range.columns * weightOf(value));
        height = std::max(height, range.row + range.rows);
        width = std::max(width, range.column + range.columns);
        previous = range;
    }
    if (height > maxRows || width > maxColumns) {
        throw Error("A table may have {} rows and {} columns, and {} has more.", maxRows,
                    maxColumns, where);
    }
    for (const auto& merge : sheet.merges) {
        const auto next = std::ranges::upper_bound(sheet.entries,
                                                   std::pair(merge.row, merge.column), {}, placeOf);
        const double weight = next == sheet.entries.begin() ? 1 : weightOf(std::prev(next)->value);
        cells += std::clamp(height - merge.row, 0, merge.rows) *
                 (weight + std::clamp(width - merge.column, 0, merge.columns));
    }
    if (cells > freeCells + cellsPerEntry * static_cast<double>(sheet.entries.size())) {
        throw Error("The repeated and merged cells of {} fill too large a table. Delete what is "
                    "not data, or save the sheet as CSV.",
                    where);
    }
}

void setCell(Row& row, std::size_t column, std::string_view text, bool isNumber)
{
    if (column >= row.cells.size()) {
        row.cells.resize(column + 1);
        row.storedAsNumber.resize(column + 1);
    }
    row.cells[column] = text;
    row.storedAsNumber[column] = isNumber;
}

/// Gives a merged range's value to its first column on each of its rows. The other columns are
/// emptied, so that a title across a table stays one cell.
class MergeFiller {
public:
    /// In the order of their first rows.
    explicit MergeFiller(std::span<const CellRange> merges) : m_waiting(merges) {}

    /// Takes the rows that have cells of their own, in order.
    void fill(Row& row)
    {
        const int index = row.line - 1;
        for (; !m_waiting.empty() && m_waiting[0].row <= index; m_waiting = m_waiting.subspan(1)) {
            auto& merge = m_open.emplace_back(OpenMerge{m_waiting[0]});
            if (merge.range.row == index && merge.range.column < std::ssize(row.cells)) {
                merge.text = row.cells[merge.range.column];
                merge.isNumber = row.storedAsNumber[merge.range.column];
            }
        }
        std::erase_if(m_open, [&](const auto& m) { return m.range.row + m.range.rows <= index; });
        for (const auto& [range, text, isNumber] : m_open) {
            const int end = std::min<int>(range.column + range.columns, std::ssize(row.cells));
            for (int column = range.column; column < end; ++column) {
                setCell(row, column, "", false);
            }
            if (!text.empty()) {
                setCell(row, range.column, text, isNumber);
            }
        }
    }

private:
    struct OpenMerge {
        CellRange range;
        std::string text = {};
        bool isNumber = false;
    };

    std::span<const CellRange> m_waiting;
    std::vector<OpenMerge> m_open;
};

class SheetRows : public RowSource {
public:
    explicit SheetRows(Sheet content) : m_content(std::move(content)) {}

    void forEach(const std::function<bool(const Row&)>& visit) override
    {
        MergeFiller merges(m_content.merges);
        std::span<const Sheet::Entry> rest(m_content.entries);
        Row row;
        for (int index = 0; !rest.empty(); ++index) {
            row.line = index + 1;
            row.cells.assign(1, "");
            row.storedAsNumber.assign(1, false);
            // A row with no cell of its own stays empty: merges that reach it make one tall row.
            if (const auto first = rest[0].range; first.row <= index) {
                const auto next = std::ranges::find_if(
                    rest, [&](const Sheet::Entry& entry) { return entry.range.row != first.row; });
                for (const auto& [range, value] : std::span(rest.begin(), next)) {
                    for (int i = 0; i < range.columns; ++i) {
                        setCell(row, range.column + i, value.text(), value.isNumber());
                    }
                }
                merges.fill(row);
                if (row.line >= first.row + first.rows) {
                    rest = {next, rest.end()};
                }
            }
            if (!visit(row)) {
                return;
            }
        }
    }

private:
    Sheet m_content;
};

} // namespace

void Sheet::add(CellRange range, SheetValue value)
{
    if (!value.text().empty()) {
        entries.push_back({range, std::move(value)});
    }
}

void Sheet::addUncalculated(CellRange range)
{
    uncalculated = uncalculated.value_or(range);
    add(range, SheetValue::error());
}

double Sheet::cellCount() const
{
    double count = 0;
    for (const auto& entry : entries) {
        count += static_cast<double>(entry.range.rows) * entry.range.columns;
    }
    return count;
}

void refuseAsLocked(const std::string& fileName)
{
    throw Error("{} is locked with a password. Save a copy without one.", fileName);
}

std::unique_ptr<RowSource> rowsOf(Sheet sheet, const std::string& fileName)
{
    const auto where = fmt::format(R"(sheet "{}" in {})", sheet.name, fileName);
    if (sheet.uncalculated) {
        throw Error("Cell {} of {} is a formula whose result was never stored. Open the file in a "
                    "spreadsheet program and save it.",
                    addressOf(*sheet.uncalculated), where);
    }
    if (!std::ranges::is_sorted(sheet.entries, {}, placeOf)) {
        std::ranges::stable_sort(sheet.entries, {}, placeOf);
    }
    std::ranges::sort(sheet.merges, {}, &CellRange::row);
    requireWithinLimits(sheet, where);
    return std::make_unique<SheetRows>(std::move(sheet));
}

} // namespace vitrine
