#pragma once

#include "app/window/workspace.h"

namespace vitrine {

/// The address of such a tab is this, then the source of its images.
inline const QString judgingAddress = "judge:";

/// Opens the tab where the user judges `images`, and starts runs that align with judgements.
void openJudging(Workspace& workspace, const DataSpec& images);

} // namespace vitrine
