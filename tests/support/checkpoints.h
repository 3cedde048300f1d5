#pragma once

#include "core/storage/array.h"
#include "core/storage/files.h"

namespace vitrine {

/// A transformer block with random weights, 32 channels and a context 12 wide.
Arrays blockTensors(const std::string& prefix);
/// One image and three context tokens for it.
Arrays blockInputs(int height = 6, int width = 5);

/// One of the files that tests/fixtures/make_checkpoints.py writes.
Path storedCheckpoint(const std::string& name);

} // namespace vitrine
