#pragma once

#include "core/kan/network.h"
#include "core/storage/model_state.h"

namespace vitrine {

void storeNetwork(const KanNetwork& network, ModelState& state);

/// Throws unless the state holds a consistent network from `features` features to `outputs`.
KanNetwork loadNetwork(const ModelState& state, int features, int outputs);

/// Only the numbers that training moves, each under `prefix` and its name in a stored network.
/// That is how an optimiser's moments are kept.
void storeTrainedNumbers(const KanNetwork& network, Arrays& arrays, const std::string& prefix);
KanNetwork withTrainedNumbers(KanNetwork network, const Arrays& arrays, const std::string& prefix);

} // namespace vitrine
