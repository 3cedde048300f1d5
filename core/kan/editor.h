#pragma once

#include "core/kan/edits.h"
#include "core/kan/kan_model.h"

namespace vitrine {

struct EditOptions {
    std::uint64_t seed = 0;
    double gridEvenness = 1;
};

struct EditedNetwork {
    KanNetwork network;
    std::string label; ///< what was done, with the validation score before and after
};

/// The model's network after the edit. The model itself stays as it is.
EditedNetwork editNetwork(const KanModel& model, const KanEdit& edit, const EditOptions& options,
                          const Progress& progress = {});

} // namespace vitrine
