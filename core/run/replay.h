#pragma once

#include "core/run/run.h"

namespace vitrine {

/// Shell commands that make the same run again, edits included.
std::string replayScript(const Run& run);

/// Makes the run again, showing it to `watch` at the start, after each edit, and at about `views`
/// steps, which lie closer together early on.
void replay(const Run& run, int views, const Progress& progress,
            const std::function<void(const Run&)>& watch);

} // namespace vitrine
