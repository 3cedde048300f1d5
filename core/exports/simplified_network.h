#pragma once

#include "core/kan/editor.h"
#include "core/table_kan/kan_trainer.h"

namespace vitrine {

/// The network of a shorter formula than a snapped KAN's, if one fits as well; otherwise its own.
EditedNetwork simplifiedNetwork(const KanTrainer& kan, const Progress& progress = {});

} // namespace vitrine
