#pragma once

#include "core/settings/settings.h"

namespace vitrine {

/// How much noise each step of the forward process adds: ᾱ_t = Π_{s ≤ t} (1 - β_s).
class NoiseSchedule {
public:
    explicit NoiseSchedule(std::vector<double> betas);
    /// From the values of settings().
    explicit NoiseSchedule(const Settings& values);
    static SettingSpecs settings();

    int steps() const { return static_cast<int>(m_betas.size()); }
    const std::vector<double>& betas() const { return m_betas; }
    const std::vector<double>& alphaBars() const { return m_alphaBars; }
    /// Step -1 is the clean image.
    double alphaBar(int t) const { return t < 0 ? 1 : m_alphaBars[t]; }

    /// Sampling starts from pure noise, which only matches training if the last step is noise.
    bool endsInNoise() const { return m_alphaBars.back() < 0.02; }

    /// `count` steps, or all if there are fewer, evenly spaced from the last one down.
    std::vector<int> timesteps(int count) const;

    /// `count` steps, evenly spaced from the clean image to the last one.
    std::vector<int> spreadTimesteps(int count) const;

private:
    std::vector<double> m_betas;
    std::vector<double> m_alphaBars;
};

} // namespace vitrine
