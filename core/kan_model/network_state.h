#pragma once

#include "core/kan/network.h"
#include "core/storage/model_state.h"

namespace vitrine {

void storeNetwork(const KanNetwork& network, ModelState& state);

/// Throws unless the state holds a consistent network from `features` features to `outputs`.
KanNetwork loadNetwork(const ModelState& state, int features, int outputs);

} // namespace vitrine
