#pragma once

#include "core/kan/kan_model.h"
#include "core/run/model.h"

namespace vitrine {

struct EditedNetwork {
    KanNetwork network;
    std::string label; ///< what was done, with the validation score before and after
};

/// The model's network after one of the commands in commands.h; nothing for any other command.
std::optional<EditedNetwork> editNetwork(const KanModel& model, const ModelSetup& setup,
                                         const Command& command, const Progress& progress);

} // namespace vitrine
