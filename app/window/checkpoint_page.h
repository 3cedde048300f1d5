#pragma once

#include "app/window/workspace.h"

namespace vitrine {

/// Opens a Stable Diffusion checkpoint in a tab, which lists its transformer blocks and runs the
/// chosen one on tensors from a file. A checkpoint of diffusion_mnist opens as a run.
void openCheckpoint(Workspace& workspace, const Path& checkpoint);

} // namespace vitrine
