#pragma once

#include "app/window/run_page.h"

namespace vitrine {

/// Asks for a name, replays the run from its start, and saves its diagram along the way as a GIF.
void saveTrainingFilm(RunPage& page);

} // namespace vitrine
