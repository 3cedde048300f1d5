#pragma once

#include "core/table_reading/table.h"

namespace vitrine {

/// Columns by name or by place. Where the first two are empty, the table's own shape decides.
struct RoleOptions {
    std::vector<std::string> targets = {};
    std::vector<std::string> inputs = {};
    std::string group = {};
    std::string uncertainty = {};
};

/// Which columns a run predicts, and from which.
struct Roles {
    std::vector<int> targets;
    std::vector<int> inputs;
    /// For each column that is neither: why, if it was not simply the user's choice.
    std::map<int, std::string> leftOut;

    /// Throws if the options name columns that cannot serve.
    Roles(const Table& table, const RoleOptions& options, int leastRows = 5);
    /// Those that a saved run has.
    Roles(const Table& table, const std::vector<std::string>& targetNames,
          const std::vector<std::string>& inputNames);
};

/// A sentence for each numeric input that is an exact linear combination of earlier ones.
std::vector<std::string> exactCombinations(const Table& table, const std::vector<int>& inputs);

} // namespace vitrine
