#pragma once

#include "app/window/workspace.h"
#include "widgets/run/start_page.h"

namespace vitrine {

struct Example {
    ExampleCard card;
    /// `images` is the set that the user has chosen on the start page.
    std::function<void(Workspace& workspace, const DataSpec& images)> start;
    bool usesImages = true;
};

inline const QString bundledModels = ":/models/";

const std::vector<Example>& examples();

} // namespace vitrine
