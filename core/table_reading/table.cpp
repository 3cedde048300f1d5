#include "core/table_reading/table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/table_reading/labels.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vitrine {

std::vector<std::string> Table::names() const
{
    std::vector<std::string> all(columns.size());
    std::ranges::transform(columns, all.begin(), &Column::name);
    return all;
}

int Table::find(const std::string& column) const
{
    const auto exact = std::ranges::find(columns, column, &Column::name);
    return exact != columns.end() ? static_cast<int>(exact - columns.begin())
                                  : LabelIndex(names()).find(column);
}

int Table::indexOf(const std::string& column) const
{
    if (const int index = find(column); index >= 0) {
        return index;
    }
    if (const double place = parseNumber(column).value_or(0);
        place >= 1 && place <= static_cast<double>(columns.size()) && place == std::round(place)) {
        return static_cast<int>(place) - 1;
    }
    throwMissing(column);
}

std::vector<int> Table::indicesOf(const std::vector<std::string>& wanted) const
{
    std::vector<int> indices;
    for (const auto& entry : wanted) {
        auto parts = splitText(entry, ',');
        if (find(entry) >= 0 ||
            std::ranges::any_of(parts, [&](auto part) { return find(std::string(part)) < 0; })) {
            parts = {entry};
        }
        for (const auto part : parts) {
            if (const int index = indexOf(std::string(part));
                std::ranges::count(indices, index) == 0) {
                indices.push_back(index);
            }
        }
    }
    return indices;
}

void Table::throwMissing(const std::string& column) const
{
    throw Error(R"({} has no column "{}". Its columns are: {:.600}.)", name, column,
                fmt::to_string(fmt::join(names(), ", ")));
}

} // namespace vitrine
