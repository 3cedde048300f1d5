#pragma once

namespace vitrine {

/// Runs a subcommand, or opens the window if there is none. Returns the exit status.
int runCommandLine(int argc, char** argv);

} // namespace vitrine
