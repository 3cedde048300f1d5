#pragma once

#include "core/base/name_table.h"
#include "core/features/column.h"

#include <cstdint>
#include <span>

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

    std::vector<int> inputs; ///< columns, as are the next two
    std::vector<int> targets;
    int group = -1; ///< whose equal values keep rows together, if any
    By by = By::Random;

    double testShare = 0.1; ///< may be 0
    double validationShare = 0.1;
    std::uint64_t seed = 0;
    int fold = -1; ///< from 0, the test rows are that fold of a cross-validation
    bool keepsReplicatesTogether = true; ///< format version 1 parts them
};

inline const NameTable<SplitOptions::By> splitNames{{SplitOptions::By::Random, "random"},
                                                    {SplitOptions::By::Group, "group"},
                                                    {SplitOptions::By::Last, "last"}};

/// Rows that are identical in the inputs and targets stay together, as do those of one group. So do
/// replicates, whose inputs alone are the same, unless whole levels would then be held out.
/// `name` names the table in errors.
Split splitRows(std::span<const Column> table, const SplitOptions& options,
                const std::string& name);

} // namespace vitrine
