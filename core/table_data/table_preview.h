#pragma once

#include "core/table_data/table_data.h"

namespace vitrine {

struct ColumnPreview {
    enum class Role { Input, Target, Unused };

    std::string name;
    ColumnKind kind = ColumnKind::Number;
    std::string unit;
    Role role = Role::Unused;
    int missing = 0;
    std::string summary; ///< its range, or its first few labels
    std::vector<double> histogram;
};

/// What a run with these settings would make of a table.
struct TablePreview {
    int rows = 0;
    std::vector<ColumnPreview> columns;
    std::vector<std::string> notes;
    std::string plan;    ///< what would be predicted, from how many rows
    std::string problem; ///< why no run can start; then there is no plan
    int headerLine = 0;
    int firstLine = 0;
};

/// Throws only if the table cannot be read at all.
TablePreview previewTable(const std::string& source, const Settings& settings,
                          std::uint64_t seed = 0);

} // namespace vitrine
