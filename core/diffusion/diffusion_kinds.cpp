#include "core/diffusion/diffusion_kinds.h"

#include "core/diffusion/compact_unet.h"
#include "core/diffusion/diffusion_model.h"
#include "core/diffusion/reference_unet.h"
#include "core/diffusion/unet_attention.h"
#include "core/run/common_settings.h"

namespace vitrine {
namespace {

using enum SettingSpec::Type;
constexpr unsigned live = SettingSpec::Live;
constexpr unsigned rare = SettingSpec::Rare;

SettingSpecs diffusionSettings()
{
    return joined({
        {stepsSetting("3000"), learningRateSetting("0.004"), batchSetting("32"),
         ImageSource::sizeSetting()},
        NoiseSchedule::settings(),
        UnetAttention::settings(),
        {
            {"prediction",
             "Prediction",
             "What the network outputs: the noise, or v, a mix of noise and image that stays "
             "useful at every noise level.",
             Choice,
             "v",
             0,
             0,
             rare,
             {"v", "noise"}},
            {"conditional", "Use classes", "Whether the network is told which class to draw.", Flag,
             "true", 0, 0, rare},
            {"time_embedding", "Use time", "Whether the network is told how noisy its input is.",
             Flag, "true", 0, 0, rare},
            {"label_dropout", "Label dropout",
             "The share of training images shown without their class. Guidance needs some.", Number,
             "0.1", 0, 1, rare},
            {"focus", "Focus timesteps",
             "Trains most on middling noise, where shapes are decided. Off treats all steps alike.",
             Flag, "true", 0, 0, rare},
            {"muon_lr", "Muon rate",
             "The learning rate of the compact U-Net's hidden convolutions, which Muon trains. 0 "
             "leaves them to Adam.",
             Number, "0.03", 0, 10, rare},
            {"lr_schedule",
             "Rate schedule",
             "The rate either warms up, holds and falls to zero, or holds and drops to a tenth for "
             "the last fifth of the stretch.",
             Choice,
             "fall",
             0,
             0,
             rare,
             {"fall", "drop"}},

            {"adam_beta2", "Adam β₂", "How long Adam remembers the size of each gradient.", Number,
             "0.99", 0, 0.999999, rare},
            {"average", "Weight averaging",
             "Samples come from a running average of the weights that keeps this share at each "
             "step. 0 turns it off.",
             Number, "0.995", 0, 0.999999, live | rare},
            {"sampler",
             "Quick sampler",
             "The sampler that `vitrine sample` uses unless told.",
             Choice,
             "ddim",
             0,
             0,
             live | rare,
             {"ddpm", "ddim", "dpm"}},
            {"sample_steps", "Quick steps", "How many steps the quick sampler takes.", Integer,
             "16", 1, 10000, live | rare},
            {"guidance", "Guidance",
             "Above 1, samples look more like their class and less unlike each other.", Number,
             "1.5", 0, 100, live | rare},
            {"clip", "Clip estimates",
             "Keeps each estimate of the clean image between black and white.", Flag, "true", 0, 0,
             live | rare},
            {"variance",
             "DDPM variance",
             "The noise that a DDPM step adds: the posterior's (small), or β (large).",
             Choice,
             "small",
             0,
             0,
             live | rare,
             {"small", "large"}},
        },
    });
}

template <MakeDenoiser Make>
std::unique_ptr<Model> makeDiffusion(ModelSetup setup, const ModelState* saved)
{
    return std::make_unique<DiffusionModel>(std::move(setup), saved, Make);
}

} // namespace

const ModelKind& compactDiffusionKind()
{
    static const ModelKind kind{
        DataKind::Images,
        joined({diffusionSettings(),
                {{"channels", "Channels", "The width of each level of the U-Net, finest first.",
                  IntegerList, "32,64", 1, 512},
                 {"attention_levels", "Attention levels",
                  "How many of the coarsest levels have attention, if there is any.", Integer, "1",
                  1, 5, rare}}}),
        makeDiffusion<makeCompactUnet>};
    return kind;
}

const ModelKind& referenceDiffusionKind()
{
    static const ModelKind kind{DataKind::Images, diffusionSettings(),
                                makeDiffusion<makeReferenceUnet>};
    return kind;
}

} // namespace vitrine
