#pragma once

#include "app/window/run_page.h"
#include "widgets/diffusion/denoise_view.h"

namespace vitrine {

/// Adds the views of the network at work on the selected sample and step: its blocks and its
/// attention. `generation` gives the one that made the frames, and only the worker calls that.
/// Returns the attention view.
QWidget* addDiffusionInsides(RunPage& page, DenoiseView& samples,
                             const std::function<std::shared_ptr<const Generation>()>& generation);

} // namespace vitrine
