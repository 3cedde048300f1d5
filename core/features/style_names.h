#pragma once

#include "core/base/name_table.h"
#include "core/features/column.h"

namespace vitrine {

/// What settings and run files call the parts of a ColumnStyle.

inline const NameTable<ColumnKind> columnKindNames{{ColumnKind::Number, "number"},
                                                   {ColumnKind::Category, "category"},
                                                   {ColumnKind::Date, "date"},
                                                   {ColumnKind::Text, "text"}};
inline const NameTable<DecimalMark> decimalMarkNames{{DecimalMark::Point, "point"},
                                                     {DecimalMark::Comma, "comma"}};
inline const NameTable<DateOrder> dateOrderNames{
    {DateOrder::YearFirst, "ymd"}, {DateOrder::DayFirst, "dmy"}, {DateOrder::MonthFirst, "mdy"}};

} // namespace vitrine
