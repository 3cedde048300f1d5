#pragma once

#include "core/run/run_spec.h"

namespace vitrine {

/// Gives a data-driven test a row for each preset of a network, in the column `preset`: its place
/// in presets().
void addRowForEveryPreset();

/// A run of that preset with cheap steps, on data that this writes to `folder`.
RunSpec smallRun(int preset, const Path& folder);

} // namespace vitrine
