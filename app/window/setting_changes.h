#pragma once

#include "app/window/run_page.h"

namespace vitrine {

/// Changes a run's settings. Where that would discard a trained or edited model, it first offers to
/// refine the model, if it can be, to start again, or to cancel.
void requestSettings(RunPage& page, const SettingValues& changes);

/// The settings grid and hidden as an edited KAN has them. Nothing for any other model.
SettingValues editedShape(const Run& run);

} // namespace vitrine
