#include "core/table/rows.h"

#include "core/base/error.h"
#include "core/table/cells.h"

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
    // A cell such as #12 or #ff8800, among others, is data.
    const bool tag = cells.size() > 1 && first.size() > 1 &&
                     first.find_first_not_of("0123456789abcdefABCDEF", 1) == first.npos &&
                     first.find_first_of("0123456789") != first.npos;
    return (first.starts_with('#') && !isGap(first) && !tag) || first.starts_with("//") ||
           first.starts_with("% ");
}

std::unique_ptr<RowSource> openRows(const Path& path, const std::string& sheet)
{
    if (extensionOf(path) == ".npy" || extensionOf(path) == ".npz") {
        throw Error("{} is a NumPy file, not a table. Only alignment reads those, as one .npy "
                    "array of features or judgements.",
                    path.string());
    }
    return isWorkbook(path) ? openWorkbook(path, sheet) : openDelimitedText(path);
}

std::vector<Row> RowSource::sample(int count)
{
    constexpr std::size_t mostCells = 200'000;
    constexpr std::size_t leastRows = 20;
    std::vector<Row> rows;
    std::size_t cells = 0;
    forEach([&](const Row& row) {
        if (row.extent() > 0) {
            rows.push_back(row);
            cells += row.cells.size();
            count += row.isComment() && rows.size() < mostCells / 10 ? 1 : 0;
        }
        return std::ssize(rows) < count && (cells < mostCells || rows.size() < leastRows);
    });
    return rows;
}

} // namespace vitrine
