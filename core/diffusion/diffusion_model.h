#pragma once

#include "core/base/batches.h"
#include "core/diffusion/diffusion_options.h"
#include "core/diffusion/preview_history.h"
#include "core/diffusion/reverse_process.h"
#include "core/diffusion/sample_judge.h"
#include "core/nn/optimiser.h"
#include "core/numeric/statistics.h"
#include "core/sources/image_source.h"

namespace vitrine {

/// Trains a denoiser as in DDPM (Ho et al. 2020), and keeps a running average of its weights, which
/// is what draws.
class DiffusionModel : public Model, public ImageGenerator {
public:
    /// With a `muonRate` of 0, Adam trains every parameter.
    DiffusionModel(ModelSetup setup, const ModelState* saved, MakeDenoiser makeDenoiser,
                   double muonRate = 0);

    void requireData() const override { m_images.set(); }

    std::vector<std::string> dataNotes() const override { return m_images.notes(); }
    std::int64_t parameterCount() const override { return elementCount(m_live.parameters); }
    std::int64_t stepsPerEpoch() const override { return m_batches.stepsPerEpoch(); }
    std::int64_t defaultSteps() const override { return m_options.steps; }
    std::int64_t stepsBetweenScores() const override;

    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& data) const override;
    ModelState state(Contents contents) const override;

    const ImageFacts& imageFacts() const override { return m_images.facts(); }
    SampleRequest quickRequest(int count) const override;
    std::unique_ptr<Generation> generate(const SampleRequest& request) const override;
    Images preview() const override;
    const std::vector<TrainingPreview>& earlierPreviews() const override
    {
        return m_previews.previews();
    }
    const Images& trainingImages() const override { return m_images.set().train; }
    NoiseLosses lossByNoise() const override;
    Images forwardProcess(const NoiseSchedule& schedule, int stages) const override;

private:
    struct Network {
        std::shared_ptr<const Denoiser> denoiser;
        NamedTensors parameters;

        NamedTensors statistics;
    };

    void rereadSettings() override { m_options = DiffusionOptions(settings()); }
    Network build(const Arrays* saved, const std::string& prefix, bool frozen = false) const;
    SamplingModel samplingModel(std::shared_ptr<const Denoiser> denoiser) const;
    /// The mean squared error on the images, each noised to its timestep.
    Tensor lossOn(const Denoiser& denoiser, const Images& images, const std::vector<int>& timesteps,
                  Random random, bool training) const;
    /// Over that share of the schedule, with the same noise every time. With `focus`, timesteps
    /// are weighted as that setting weights them in training.
    double fixedLoss(const Images& images, bool focus, Interval span = {0, 1},
                     int most = 128) const;
    Scores testScores(const Images& images) const;
    void updateAverage();

    DiffusionOptions m_options;
    MakeDenoiser m_makeDenoiser;
    double m_muonRate;
    ImageSource m_images;
    Batches m_batches;
    NoiseSchedule m_schedule;
    Network m_live;
    Network m_averaged;
    std::unique_ptr<Adam> m_adam;
    std::unique_ptr<Muon> m_muon;
    PreviewHistory m_previews;

    std::optional<SampleJudge> m_judge;
    std::int64_t m_steps = 0;
    /// False in a run saved by 0.1, whose test loss weights all timesteps alike.
    bool m_testsWithFocus = true;
};

} // namespace vitrine
