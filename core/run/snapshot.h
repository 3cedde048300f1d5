#pragma once

#include "core/base/shared_list.h"
#include "core/base/stretch.h"
#include "core/run/metrics.h"
#include "core/run/run_spec.h"

namespace vitrine {

/// An edit or a change of setting, at the step where it was made.
struct Mark {
    std::int64_t step = 0;
    std::string label;
};

/// How far a run has come.
struct RunRecord {
    std::int64_t step = 0;
    double seconds = 0;
    Stretch stretch;
    Scores scores; ///< the latest
    Metrics metrics;
    SharedList<Mark> marks;
};

/// What the window shows of any run, whatever its model.
struct Snapshot {
    RunSpec spec; ///< with a value for every setting
    std::string dataTitle;
    const SettingSpecs* settingSpecs = nullptr;
    RunRecord record;
    std::int64_t parameters = 0;
    std::int64_t stepsPerEpoch = 1;
    std::vector<std::string> history;
    int historyPlace = 0;
    std::uint64_t revision = 0; ///< changes with every step and edit
    std::uint64_t rebuilds = 0; ///< changes when anything but a training step changes the model
};

} // namespace vitrine
