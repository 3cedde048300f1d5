#pragma once

#include "core/settings/settings.h"
#include "core/table_reading/table.h"

namespace vitrine {

/// Which columns a run predicts, and from which.
struct Roles {
    std::vector<int> targets;
    std::vector<int> inputs;
    /// For each column that is neither: why, if it was not simply the user's choice.
    std::map<int, std::string> leftOut;

    /// Throws if the settings name columns that cannot serve.
    Roles(const Table& table, const Settings& settings);
    /// Those that a saved run has.
    Roles(const Table& table, const std::vector<std::string>& targetNames,
          const std::vector<std::string>& inputNames);
};

/// A sentence for each numeric input that is an exact linear combination of earlier ones.
std::vector<std::string> exactCombinations(const Table& table, const std::vector<int>& inputs);

} // namespace vitrine
