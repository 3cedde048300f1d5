#pragma once

#include "core/diffusion/generation.h"
#include "core/diffusion/schedule.h"
#include "core/nn/tensor.h"

namespace vitrine {

/// What the network is trained to output: the noise ε, or v = √ᾱ ε - √(1 - ᾱ) x₀.
enum class Prediction { Velocity, Noise };

/// The noise that a DDPM step adds: the posterior's variance, or β.
enum class Variance { Small, Large };

/// x_t = √ᾱ x₀ + √(1 - ᾱ) ε   (Ho et al. 2020, eq. 4). images: [batch, …]; alphaBar: [batch]
Tensor addNoise(const Tensor& clean, const Tensor& noise, const Tensor& alphaBar);
Tensor targetFor(Prediction prediction, const Tensor& clean, const Tensor& noise,
                 const Tensor& alphaBar);

/// The clean image and the noise that a network's output implies.
struct Estimate {
    Tensor clean;
    Tensor noise;

    Estimate(Prediction prediction, const Tensor& output, const Tensor& noisy, double alphaBar);
    /// Clamps the clean image, and makes the noise agree with it.
    void clip(double low, double high, const Tensor& noisy, double alphaBar);
};

/// The rule that takes x_t to a less noisy x_s.
class Sampler {
public:
    Sampler(SamplerKind kind, Variance variance) : m_kind(kind), m_variance(variance) {}

    /// `freshNoise` is called only if the step adds noise. s is -1 on the last step.
    Tensor step(const NoiseSchedule& schedule, int t, int s, const Tensor& noisy,
                const Estimate& estimate, const std::function<Tensor()>& freshNoise);

private:
    Tensor dpmStep(double from, double to, const Tensor& noisy, const Tensor& clean);

    SamplerKind m_kind;
    Variance m_variance;
    Tensor m_previousClean;
    double m_previousStride = 0;
};

} // namespace vitrine
