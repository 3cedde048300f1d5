#pragma once

#include "core/settings/settings.h"
#include "core/table_reading/data_rows.h"
#include "core/table_reading/table.h"

namespace vitrine {

/// The settings that say how one file is spelled and laid out.
SettingSpecs fileSettings();
/// Those, and the ones that say what a run makes of the table.
SettingSpecs tableSettings();

/// How to read a file, from those settings.
struct Recipe {
    std::string sheet;
    std::string encoding;
    LayoutHints hints;
    std::optional<DecimalMark> mark;
    std::optional<DateOrder> dateOrder;
    bool findsMissingValueCodes = true;
    std::map<std::string, std::string> renames; ///< from the file's name to the user's
    std::map<std::string, ColumnKind> kinds;    ///< by the user's name
    std::vector<std::pair<std::string, std::string>> derived; ///< each a name and its formula
    std::string filter;
    std::vector<int> leftOutLines;

    /// How a run's own table was read, for whatever this file leaves in doubt.
    TableStyle style;
    std::optional<DecimalMark> likelyMark;
    RowsWanted rows = RowsWanted::Measured;
    bool keepsCells = false;

    Recipe() = default;
    explicit Recipe(const Settings& settings);

    RowOptions rowOptions() const { return {sheet, encoding, hints.fromLine()}; }
};

} // namespace vitrine
