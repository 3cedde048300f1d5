#pragma once

#include "core/kan/editor.h"
#include "core/run/model.h"

namespace vitrine {

/// The model's network after a command that is a KanEdit; nothing for any other command.
std::optional<EditedNetwork> editNetwork(const KanModel& model, const ModelSetup& setup,
                                         const Command& command, const Progress& progress);

} // namespace vitrine
