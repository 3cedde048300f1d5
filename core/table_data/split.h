#pragma once

#include "core/table_data/roles.h"

namespace vitrine {

/// Validation rows steer; test rows only report. Rows that lack a target are in no part.
struct Split {
    std::vector<int> train;
    std::vector<int> validation;
    std::vector<int> test;
};

constexpr int foldCount = 5;

struct SplitOptions {
    enum class By { Random, Group, Last };

    By by = By::Random;
    std::string group = {}; ///< the column whose equal values keep rows together, if any
    double testShare = 0.1; ///< may be 0
    double validationShare = 0.1;
    std::uint64_t seed = 0;
    int fold = -1; ///< from 0, the test rows are that fold of a cross-validation
};

/// Rows that are identical in the inputs and targets stay together, as do those of one group.
Split splitRows(const Table& table, const Roles& roles, const SplitOptions& options);

} // namespace vitrine
