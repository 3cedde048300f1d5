#pragma once

#include "core/diffusion/sampler.h"

namespace vitrine {

enum class RateSchedule { Fall, Drop };

/// How a diffusion model trains and samples, whatever its network.
struct DiffusionOptions {
    static SettingSpecs settings();
    /// `values` has those of UnetOptions too.
    explicit DiffusionOptions(const Settings& values);

    int steps;
    double rate;
    int batch;
    int pictureSide; ///< 0 leaves it to the pictures
    Prediction prediction;
    bool conditional;
    double labelDropout;
    bool focus;
    RateSchedule rateSchedule;
    double adamBeta2;
    double average;

    SamplerKind sampler;
    int sampleSteps;
    double guidance;
    bool clip;
    Variance variance;
};

} // namespace vitrine
