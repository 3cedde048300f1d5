#include "core/diffusion/sampler.h"

namespace vitrine {
namespace {

/// √ᾱ a + sign √(1 - ᾱ) b
Tensor mix(const Tensor& a, const Tensor& b, const Tensor& alphaBar, double sign)
{
    const auto kept = alphaBar.view({-1, 1, 1, 1});
    return at::addcmul(kept.sqrt().to(a.options()) * a, (1 - kept).sqrt().to(a.options()), b, sign);
}

Tensor weighted(double p, const Tensor& a, double q, const Tensor& b)
{
    return (p * a).add_(b, q);
}

Tensor noiseBehind(const Tensor& noisy, const Tensor& clean, double alphaBar)
{
    const double deviation = std::sqrt(1 - alphaBar);
    return weighted(1 / deviation, noisy, -std::sqrt(alphaBar) / deviation, clean);
}

} // namespace

Tensor addNoise(const Tensor& clean, const Tensor& noise, const Tensor& alphaBar)
{
    return mix(clean, noise, alphaBar, 1);
}

Tensor targetFor(Prediction prediction, const Tensor& clean, const Tensor& noise,
                 const Tensor& alphaBar)
{
    return prediction == Prediction::Noise ? noise : mix(noise, clean, alphaBar, -1);
}

Estimate::Estimate(Prediction prediction, const Tensor& output, const Tensor& noisy,
                   double alphaBar)
{
    const double signal = std::sqrt(alphaBar);
    const double deviation = std::sqrt(1 - alphaBar);
    if (prediction == Prediction::Noise) {
        clean = weighted(1 / signal, noisy, -deviation / signal, output);
        noise = output;
    } else {
        clean = weighted(signal, noisy, -deviation, output);
        noise = weighted(deviation, noisy, signal, output);
    }
}

void Estimate::clip(double low, double high, const Tensor& noisy, double alphaBar)
{
    clean = clean.clamp(low, high);
    noise = noiseBehind(noisy, clean, alphaBar);
}

Tensor Sampler::step(const NoiseSchedule& schedule, int t, int s, const Tensor& noisy,
                     const Estimate& estimate, const std::function<Tensor()>& freshNoise)
{
    const double from = schedule.alphaBar(t);
    const double to = schedule.alphaBar(s);
    if (s < 0) {
        return estimate.clean;
    }
    if (m_kind == SamplerKind::Dpm) {
        return dpmStep(from, to, noisy, estimate.clean);
    }
    if (m_kind == SamplerKind::Ddim) { // Song et al. 2021, eq. 12 with η = 0
        return weighted(std::sqrt(to), estimate.clean, std::sqrt(1 - to), estimate.noise);
    }
    // Ho et al. 2020, eq. 7, over any stride.
    const double beta = 1 - from / to;
    auto mean = weighted(std::sqrt(to) * beta / (1 - from), estimate.clean,
                         std::sqrt(1 - beta) * (1 - to) / (1 - from), noisy);
    if (m_variance == Variance::Small) {
        return mean.add_(freshNoise(), std::sqrt(beta * (1 - to) / (1 - from)));
    }
    return t > 1 ? mean.add_(freshNoise(), std::sqrt(beta)) : mean;
}

/// DPM-Solver++ 2M (Lu et al. 2022, algorithm 2), in steps of h = Δ log(signal / noise).
Tensor Sampler::dpmStep(double from, double to, const Tensor& noisy, const Tensor& clean)
{
    const auto logRatio = [](double alphaBar) { return std::log(alphaBar / (1 - alphaBar)) / 2; };
    const double stride = logRatio(to) - logRatio(from);
    auto aim = clean;
    if (m_previousStride > 0) {
        const double lead = stride / (2 * m_previousStride);
        aim = weighted(1 + lead, clean, -lead, m_previousClean);
    }
    m_previousClean = clean;
    m_previousStride = stride;
    return weighted(std::sqrt((1 - to) / (1 - from)), noisy, -std::sqrt(to) * std::expm1(-stride),
                    aim);
}

} // namespace vitrine
