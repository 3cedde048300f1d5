#pragma once

#include "core/diffusion/denoiser.h"
#include "core/diffusion/sampler.h"

namespace vitrine {

/// What sampling needs to know of a trained model.
struct SamplingModel {
    std::shared_ptr<const Denoiser> denoiser;
    NoiseSchedule schedule;
    ImageFacts images;
    at::Device device = at::kCPU;
    Prediction prediction = Prediction::Velocity;
    Variance variance = Variance::Small;
    bool clips = true;
    bool conditional = true;
    bool knowsAnyClass = true; ///< it was also trained without labels, so guidance can work
};

class ReverseProcess : public Generation {
public:
    /// Throws if the request does not suit the model.
    ReverseProcess(SamplingModel model, SampleRequest request);

    int steps() const override { return static_cast<int>(m_timesteps.size()); }
    int stepsTaken() const override { return m_taken; }
    void advance() override;
    Frame frame() override;

    std::vector<BlockOutput> lookInside(const Frame& frame, int sample) const override;
    std::vector<AttentionPicture> attentionIn(const Frame& frame, int sample) const override;

private:
    int timestep(int step) const { return step < steps() ? m_timesteps[step] : -1; }
    Tensor freshNoise();
    DenoiserInput inputFor(const Frame& frame, int sample) const;
    Tensor guidedOutput(const Tensor& noisy, const Tensor& labels) const;
    const Estimate& estimate();

    SamplingModel m_model;
    SampleRequest m_request;
    std::vector<int> m_timesteps;
    Sampler m_sampler;
    at::Generator m_generator;
    Tensor m_labels;
    Tensor m_noisy;
    std::optional<Estimate> m_estimate; ///< of m_noisy, once something has needed it
    int m_taken = 0;
};

} // namespace vitrine
