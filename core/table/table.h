#pragma once

#include "core/numeric/statistics.h"
#include "core/table/cells.h"

#include <string>

namespace vitrine {

enum class ColumnKind { Number, Category, Date, Text };

std::string_view nameOf(ColumnKind kind);

struct Column {
    std::string name;
    ColumnKind kind = ColumnKind::Number;
    /// NaN where a cell is missing. A date counts days from 1970; a category or a text is an index
    /// into `labels`.
    std::vector<double> values;
    std::vector<std::string> labels = {};
    /// Why it is not an input unless the user asks; empty if it is.
    std::string leftOutBecause = {};
    /// Why it cannot be used at all; empty if it can.
    std::string problem = {};

    DateOrder dateOrder = DateOrder::YearFirst;

    bool hasLabels() const { return kind == ColumnKind::Category || kind == ColumnKind::Text; }
    int missing() const;
    std::vector<double> present() const;
};

struct Table {
    std::string name; ///< for messages
    std::vector<Column> columns;
    /// What reading skipped or assumed, for the user to see.
    std::vector<std::string> notes = {};
    std::vector<std::string> sheets = {};
    std::string sheet = {};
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
    [[noreturn]] void throwMissing(const std::string& column) const;
};

} // namespace vitrine
