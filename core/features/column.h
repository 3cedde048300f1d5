#pragma once

#include "core/features/spelling.h"
#include "core/numeric/statistics.h"

#include <limits>
#include <map>
#include <optional>
#include <string>

namespace vitrine {

constexpr int maxLevels = 10'000;

enum class ColumnKind { Number, Category, Date, Text };

std::string_view nameOf(ColumnKind kind);

/// What a whole column showed of how to read its cells. A run keeps it, since a few rows to predict
/// for may not show it.
struct ColumnStyle {
    ColumnKind kind = ColumnKind::Number;
    std::optional<DecimalMark> mark = {};
    std::optional<DateOrder> dateOrder = {};
    /// A code such as -999 is missing if it is below this, and so far off the column's values.
    double codesBelow = std::numeric_limits<double>::lowest();
    /// The words, such as Na, that are labels here and gaps elsewhere.
    std::vector<std::string> gapLikeLabels = {};
};

struct TableStyle {
    char separator = 0;
    std::map<std::string, ColumnStyle> columns;
    /// The run was made when a row that starts like a comment was one, a table had at most one line
    /// of units, and "$ -" was a gap. Its own table is read so, or it would not have its rows.
    bool isVersion1 = false;
};

struct Column {
    std::string name;
    ColumnKind kind = ColumnKind::Number;
    /// NaN where a cell is missing. A date counts days from 1970; a category or a text is an index
    /// into `labels`.
    std::vector<double> values;
    std::vector<std::string> labels = {};
    std::string unit = {};
    /// Why it cannot be used at all; empty if it can.
    std::string problem = {};
    bool numbersTheRows = false;
    /// For a derived column, the indices of those that it comes from, directly or not.
    std::optional<std::vector<int>> sources = {};
    ColumnStyle style = {};
    /// As the file spells them; only if the recipe asks for them.
    std::vector<std::string> cells = {};

    bool hasLabels() const { return kind == ColumnKind::Category || kind == ColumnKind::Text; }
    int missing() const;
    std::vector<double> present() const;
};

} // namespace vitrine
