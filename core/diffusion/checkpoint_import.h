#pragma once

#include "core/run/run.h"

namespace vitrine {

struct ImportedRun {
    std::unique_ptr<Run> run;
    bool averaged = false;
    /// For the user: which weights were taken, and what else the file holds.
    std::string account;
};

/// A diffusion-reference run with the weights that diffusion_mnist's training saved: the averaged
/// ones, if there are any. Throws if their state dict has a tensor that the U-Net has not.
ImportedRun importCheckpoint(const Catalogue& catalogue, const Path& path,
                             Device device = Device::Cpu);

} // namespace vitrine
