#pragma once

#include "core/numeric/matrix.h"
#include "core/storage/files.h"

namespace vitrine {

/// A row of numbers for each item.
struct Features {
    Matrix values;
    std::vector<std::string> names = {}; ///< one for each row, or none
    /// The first line amid the rows that has separators and no values. It may be a lost item.
    int blankLine = 0;
};

/// A .npy array or a table. A table's first column of text names the items, and a column that
/// numbers its rows is left out.
Features readFeatures(const Path& path, std::vector<std::string>& notes);

/// One name on each line.
std::vector<std::string> readNames(const Path& path);

/// As .npy or .csv, whichever `path` ends in.
void writeFeatures(const Path& path, const Features& features);

} // namespace vitrine
