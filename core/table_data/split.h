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

/// Rows that are identical in the inputs and targets stay together, as do those of one group.
/// With `fold` from 0, the test rows are that fold of a cross-validation.
Split splitRows(const Table& table, const Roles& roles, const Settings& settings,
                std::uint64_t seed, int fold = -1);

} // namespace vitrine
