#pragma once

#include "core/table/cells.h"
#include "core/table/rows.h"

namespace vitrine {

/// Where the table lies among a file's rows, and how it writes its numbers.
struct Layout {
    std::vector<std::string> header; ///< one for each column; empty where there is no name
    int headerLine = 0;              ///< 0 if there is none
    int firstLine = 1;               ///< of the data
    std::vector<DecimalMark> marks;

    std::vector<std::string> notes;
};

struct LayoutHints {
    std::optional<int> headerLine;
    std::optional<DecimalMark> mark;
    std::optional<DecimalMark> likelyMark; ///< for a file that itself leaves the mark in doubt
};

/// `rows` is a sample from the top of the file, and `name` names it in errors.
Layout findLayout(const std::vector<Row>& rows, char separator, const LayoutHints& hints,
                  const std::string& name);

} // namespace vitrine
