#include "core/diffusion/diffusion_options.h"

#include "core/base/name_table.h"
#include "core/run/common_settings.h"
#include "core/sources/image_source.h"

namespace vitrine {
namespace {

using enum SettingSpec::Type;
constexpr unsigned live = SettingSpec::Live;
constexpr unsigned rare = SettingSpec::Rare;

const NameTable<Prediction> predictionNames{{Prediction::Velocity, "v"},
                                            {Prediction::Noise, "noise"}};
const NameTable<RateSchedule> rateScheduleNames{{RateSchedule::Fall, "fall"},
                                                {RateSchedule::Drop, "drop"}};
const NameTable<SamplerKind> samplerNames{
    {SamplerKind::Ddpm, "ddpm"}, {SamplerKind::Ddim, "ddim"}, {SamplerKind::Dpm, "dpm"}};
const NameTable<Variance> varianceNames{{Variance::Small, "small"}, {Variance::Large, "large"}};

} // namespace

SettingSpecs DiffusionOptions::settings()
{
    return joined({
        {stepsSetting("3000"), learningRateSetting("0.004"), batchSetting("32"),
         ImageSource::sizeSetting()},
        NoiseSchedule::settings(),
        {
            {"prediction", "Prediction",
             "What the network outputs: the noise, or v, a mix of noise and image that stays "
             "useful at every noise level.",
             Choice, "v", 0, 0, rare, predictionNames.names()},
            {"label_dropout", "Label dropout",
             "The share of training images shown without their class. Guidance needs some.", Number,
             "0.1", 0, 1, rare},
            {"focus", "Focus timesteps",
             "Trains most on middling noise, where shapes are decided. Off treats all steps alike.",
             Flag, "true", 0, 0, rare},
            {"lr_schedule", "Rate schedule",
             "The rate either warms up, holds and falls to zero, or holds and drops to a tenth for "
             "the last fifth of the stretch.",
             Choice, "fall", 0, 0, rare, rateScheduleNames.names()},

            {"adam_beta2", "Adam β₂", "How long Adam remembers the size of each gradient.", Number,
             "0.99", 0, 0.999999, rare},
            {"average", "Weight averaging",
             "Samples come from a running average of the weights that keeps this share at each "
             "step. 0 turns it off.",
             Number, "0.995", 0, 0.999999, live | rare},
            {"sampler", "Quick sampler", "The sampler that `vitrine sample` uses unless told.",
             Choice, "ddim", 0, 0, live | rare, samplerNames.names()},
            {"sample_steps", "Quick steps", "How many steps the quick sampler takes.", Integer,
             "16", 1, 10000, live | rare},
            {"guidance", "Guidance",
             "Above 1, samples look more like their class and less unlike each other.", Number,
             "1.5", 0, 100, live | rare},
            {"clip", "Clip estimates",
             "Keeps each estimate of the clean image between black and white.", Flag, "true", 0, 0,
             live | rare},
            {"variance", "DDPM variance",
             "The noise that a DDPM step adds: the posterior's (small), or β (large).", Choice,
             "small", 0, 0, live | rare, varianceNames.names()},
        },
    });
}

DiffusionOptions::DiffusionOptions(const Settings& values)
    : steps(values.integer("steps")), rate(values.number("lr")), batch(values.integer("batch")),
      pictureSide(ImageSource::sideIn(values)),
      prediction(predictionNames.at(values.text("prediction"))),
      conditional(values.flag("conditional")), labelDropout(values.number("label_dropout")),
      focus(values.flag("focus")), rateSchedule(rateScheduleNames.at(values.text("lr_schedule"))),
      adamBeta2(values.number("adam_beta2")), average(values.number("average")),
      sampler(samplerNames.at(values.text("sampler"))), sampleSteps(values.integer("sample_steps")),
      guidance(values.number("guidance")), clip(values.flag("clip")),
      variance(varianceNames.at(values.text("variance")))
{
}

} // namespace vitrine
