#pragma once

#include "core/run/model.h"
#include "core/run/snapshot.h"

namespace vitrine {

/// The commands that lead from an untrained model to the present one.
struct Journal {
    SettingValues firstSettings;
    SharedList<Command> commands;
    /// How many threads last computed on it, which decides how sums round. 0 if that is not known.
    int threads = 0;
};

/// A whole run at rest: a checkpoint for undo, and the contents of a run file.
struct RunState {
    RunSpec spec;
    RunRecord record;
    Journal journal;
    ModelState model;
};

} // namespace vitrine
