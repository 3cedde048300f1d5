#pragma once

#include "core/diffusion/denoiser.h"

namespace vitrine {

/// The U-Net of MarceloGennari/diffusion_mnist, with its tensors' names and shapes:
/// ConditionalUNet, or UNet if the setting `conditional` is off.
std::unique_ptr<Denoiser> makeReferenceUnet(const UnetOptions& options, Weights& weights,
                                            const ImageFacts& images);

} // namespace vitrine
