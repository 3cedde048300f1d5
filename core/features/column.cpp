#include "core/features/column.h"

#include <cmath>
#include <map>

namespace vitrine {

std::string_view nameOf(ColumnKind kind)
{
    static const std::map<ColumnKind, std::string_view> names{{ColumnKind::Number, "number"},
                                                              {ColumnKind::Category, "category"},
                                                              {ColumnKind::Date, "date"},
                                                              {ColumnKind::Text, "text"}};
    return names.at(kind);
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
