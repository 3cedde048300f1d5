#pragma once

#include "core/features/column.h"
#include "core/rows/cells.h"
#include "core/rows/dates.h"

namespace vitrine {

struct Table {
    std::string name; ///< for messages
    std::vector<Column> columns;
    std::vector<int> lines = {}; ///< where each row is in the file, counted from 1
    /// What reading skipped or assumed, for the user to see.
    std::vector<std::string> notes = {};
    std::vector<std::string> sheets = {};
    std::string sheet = {};
    char separator = 0;
    int headerLine = 0;

    int rows() const
    {
        return columns.empty() ? 0 : static_cast<int>(columns.front().values.size());
    }
    std::vector<std::string> names() const;

    /// By its exact name, or else in any letter case; -1 if there is none.
    int find(const std::string& column) const;
    /// Also takes a number, counted from 1. Throws, with the names that would work.
    int indexOf(const std::string& column) const;
    /// Each once. "a,b" means two columns, unless the table has one of that name.
    std::vector<int> indicesOf(const std::vector<std::string>& wanted) const;
    [[noreturn]] void throwMissing(const std::string& column) const;
};

} // namespace vitrine
