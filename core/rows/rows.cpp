#include "core/rows/rows.h"

#include "core/base/error.h"
#include "core/rows/cells.h"
#include "core/rows/text_file.h"

#include <algorithm>

namespace vitrine {

int Row::filled() const
{
    return static_cast<int>(cells.size() - std::ranges::count(cells, std::string_view()));
}

int Row::extent() const
{
    return static_cast<int>(cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(),
                                                            std::mem_fn(&std::string::empty)));
}

bool Row::isComment() const
{
    const auto& first = cells.front();
    if (first.find_first_of("#/%") != 0) {
        return false;
    }
    // A cell such as #12 or #ff8800, among others, is data.
    const bool tag = cells.size() > 1 && first.size() > 1 &&
                     first.find_first_not_of("0123456789abcdefABCDEF", 1) == first.npos &&
                     first.find_first_of("0123456789") != first.npos;
    return (first.starts_with('#') && !isGap(first) && !tag) || first.starts_with("//") ||
           first.starts_with("% ");
}

bool Row::isRule() const
{
    return std::ranges::all_of(
               cells,
               [](const auto& cell) { return cell.find_first_not_of("-=_*+| ") == cell.npos; }) &&
           std::ranges::any_of(cells, [](const auto& cell) { return cell.size() > 3; });
}

std::unique_ptr<RowSource> openRows(const Path& path, const RowOptions& options)
{
    if (extensionOf(path) == ".npy" || extensionOf(path) == ".npz") {
        throw Error("{} is a NumPy file, not a table. Only alignment reads those, as one .npy "
                    "array of features or judgements.",
                    path.string());
    }
    return isWorkbook(path) ? openWorkbook(path, options.sheet) : openDelimitedText(path, options);
}

std::vector<std::string> firstLines(const Path& path, const RowOptions& options)
{
    constexpr std::size_t mostLines = 3000;
    constexpr std::size_t longestLine = 400;
    std::vector<std::string> lines(1);
    if (isWorkbook(path)) {
        openWorkbook(path, options.sheet)->forEach([&](const Row& row) {
            lines.resize(std::min<std::size_t>(row.line, mostLines));
            if (row.line == std::ssize(lines)) {
                lines.back() =
                    fmt::format("{:.{}}", fmt::to_string(fmt::join(row.cells, "\t")), longestLine);
            }
            return lines.size() < mostLines;
        });
        return lines;
    }
    char previous = 0;
    readText(path, options.encoding, [&](const std::string& piece) {
        for (const char c : piece) {
            if (c == '\r' || (c == '\n' && previous != '\r')) {
                lines.emplace_back();
            } else if (c != '\n' && lines.back().size() < longestLine) {
                lines.back() += c;
            }
            previous = c;
        }
        return lines.size() <= mostLines;
    });
    lines.resize(std::min(lines.size(), mostLines));
    return lines;
}

std::vector<Row> RowSource::sample(int count, int fromLine)
{
    constexpr std::size_t mostCells = 200'000;
    constexpr std::size_t leastRows = 20;
    std::vector<Row> rows;
    std::size_t cells = 0;
    forEach([&](const Row& row) {
        if (row.extent() > 0 && row.line >= fromLine) {
            rows.push_back(row);
            cells += row.cells.size();
            count += row.isComment() && rows.size() < mostCells / 10 ? 1 : 0;
        }
        return std::ssize(rows) < count && (cells < mostCells || rows.size() < leastRows);
    });
    return rows;
}

} // namespace vitrine
