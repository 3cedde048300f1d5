#pragma once

#include "core/base/settings.h"
#include "core/table/layout.h"
#include "core/table/table.h"

namespace vitrine {

/// The settings that say how a file becomes a table, and which parts of it a run uses.
SettingSpecs tableSettings();

/// How to read a file, from those settings.
struct Recipe {
    std::string sheet;
    LayoutHints hints;
    std::optional<DateOrder> dateOrder;

    std::map<std::string, DateOrder> likelyDateOrders; ///< for columns that leave it in doubt
    std::map<std::string, std::string> renames;        ///< from the file's name to the user's
    std::map<std::string, ColumnKind> kinds;           ///< by the user's name
    std::vector<std::pair<std::string, std::string>> derived; ///< each a name and its formula
    std::string filter;

    Recipe() = default;
    explicit Recipe(const Settings& settings);
};

/// Adds a column that a formula computes from the others.
void addDerivedColumn(Table& table, const std::string& name, const std::string& formula);
/// Keeps the rows where a condition holds.
void filterRows(Table& table, const std::string& condition);

} // namespace vitrine
