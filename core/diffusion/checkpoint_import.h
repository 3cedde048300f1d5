#pragma once

#include "core/training/run.h"

namespace vitrine {

/// A diffusion-reference run with the weights that diffusion_mnist's training saved.
std::unique_ptr<Run> importCheckpoint(const Path& path, Device device = Device::Cpu);

} // namespace vitrine
