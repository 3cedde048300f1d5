#include "core/features/column.h"

#include "core/features/style_names.h"

#include <cmath>

namespace vitrine {

std::string_view nameOf(ColumnKind kind)
{
    return columnKindNames.nameOf(kind);
}

int Column::missing() const
{
    return static_cast<int>(std::ranges::count_if(values, [](double v) { return std::isnan(v); }));
}

std::vector<double> Column::present() const
{
    auto kept = values;
    std::erase_if(kept, [](double v) { return std::isnan(v); });
    return kept;
}

} // namespace vitrine
