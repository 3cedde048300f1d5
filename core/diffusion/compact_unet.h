#pragma once

#include "core/diffusion/denoiser.h"

namespace vitrine {

/// A U-Net sized for a CPU. It folds 2 × 2 pixels into channels, then has one level for each entry
/// of the setting `channels`, each at half the size of the last, with a residual block on the way
/// down and another on the way up. Time and class scale and shift every normalisation.
std::unique_ptr<Denoiser> makeCompactUnet(const CompactUnetOptions& options, Weights& weights,
                                          const ImageFacts& images);

} // namespace vitrine
