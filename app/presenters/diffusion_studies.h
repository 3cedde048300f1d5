#pragma once

#include "app/window/run_page.h"
#include "widgets/diffusion/denoise_view.h"

namespace vitrine {

/// Adds the views that study a diffusion run: its schedule, its loss by noise level, and how near
/// the samples in `samples` come to the training images.
void addDiffusionStudies(RunPage& page, DenoiseView& samples);

} // namespace vitrine
