#pragma once

#include "app/cli/arguments.h"

namespace vitrine {

/// Shows the window until the user closes it. Returns the exit status.
int launchWindow(char* program, const Arguments& arguments);

/// Names the application and sets its style. Call it once there is a QApplication.
void setUpApplication();

bool hasDisplay();

} // namespace vitrine
