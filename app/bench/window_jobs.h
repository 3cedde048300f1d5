#pragma once

#include "core/bench/bench.h"

namespace vitrine {

/// Jobs that open the real window. They need a QApplication.
BenchJobs windowJobs(const BenchSetup& setup);

/// Shows the window, and returns once it has been drawn.
void showWindowOnce();

} // namespace vitrine
