#pragma once

#include "core/training/run.h"

namespace vitrine {

/// Shell commands that make the same run again, edits included.
std::string replayScript(const Run& run);

} // namespace vitrine
