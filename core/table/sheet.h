#pragma once

#include "core/table/rows.h"

namespace vitrine {

struct Sheet {
    std::string name;
    std::vector<Row> rows;
};

/// Numbers become text with a decimal point, and dates ISO text. A formula gives its stored result.
std::vector<Sheet> readXlsx(const Path& path);

} // namespace vitrine
