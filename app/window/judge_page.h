#pragma once

#include "app/window/workspace.h"

namespace vitrine {

/// Opens the tab where the user judges `images`, and starts runs that align with judgements.
void openJudging(Workspace& workspace, const DataSpec& images);

} // namespace vitrine
