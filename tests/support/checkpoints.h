#pragma once

#include "core/storage/array.h"

namespace vitrine {

/// A transformer block with random weights, 32 channels and a context 12 wide.
Arrays blockTensors(const std::string& prefix);
/// One image and three context tokens for it.
Arrays blockInputs(int height = 6, int width = 5);

} // namespace vitrine
