#include "core/diffusion/schedule.h"

#include "core/base/error.h"
#include "core/base/name_table.h"
#include "core/numeric/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

constexpr double leastBeta = 1e-7;
constexpr double mostBeta = 0.999;
/// Noise prediction divides by √ᾱ, so ᾱ stays where float32 can still do that.
constexpr double leastAlphaBar = 1e-20;

enum class Growth { Cosine, Linear, Custom };
const NameTable<Growth> growthNames{
    {Growth::Cosine, "cosine"}, {Growth::Linear, "linear"}, {Growth::Custom, "custom"}};

/// Nichol and Dhariwal 2021, eq. 17.
std::vector<double> cosineBetas(int steps)
{
    const auto kept = [&](int t) {
        return std::pow(std::cos((1.0 * t / steps + 0.008) / 1.008 * std::numbers::pi / 2), 2);
    };
    std::vector<double> betas(steps);
    for (int t = 0; t < steps; ++t) {
        betas[t] = std::min(1 - kept(t + 1) / kept(t), mostBeta);
    }
    return betas;
}

/// Straight lines through evenly spaced corners.
std::vector<double> interpolatedBetas(const std::vector<double>& corners, int steps)
{
    if (corners.size() < 2) {
        throw Error("A custom schedule needs at least two values in the setting betas.");
    }
    auto betas = evenlySpaced({0, static_cast<double>(corners.size() - 1)}, steps);
    for (double& beta : betas) {
        const auto left = std::min(static_cast<std::size_t>(beta), corners.size() - 2);
        beta = std::lerp(corners[left], corners[left + 1], beta - static_cast<double>(left));
    }
    return betas;
}

std::vector<double> betasFrom(const Settings& values)
{
    const int steps = values.integer("timesteps");
    const auto growth = growthNames.at(values.text("schedule"));
    if (growth == Growth::Cosine) {
        return cosineBetas(steps);
    }
    return interpolatedBetas(growth == Growth::Custom ? values.numbers("betas")
                                                      : std::vector{values.number("beta_start"),
                                                                    values.number("beta_end")},
                             steps);
}

} // namespace

NoiseSchedule::NoiseSchedule(std::vector<double> betas) : m_betas(std::move(betas))
{
    double kept = 1;
    for (const double beta : m_betas) {
        kept = std::max(kept * (1 - beta), leastAlphaBar);
        m_alphaBars.push_back(kept);
    }
}

NoiseSchedule::NoiseSchedule(const Settings& values) : NoiseSchedule(betasFrom(values)) {}

SettingSpecs NoiseSchedule::settings()
{
    using enum SettingSpec::Type;
    constexpr unsigned rare = SettingSpec::Rare;
    return {
        {"schedule", "Noise schedule", "How the noise added at each step, β, grows.", Choice,
         "cosine", 0, 0, 0, growthNames.names()},
        {"timesteps", "Noise steps", "How many steps lead from an image to noise.", Integer, "1000",
         2, 10000},
        {"beta_start", "First β", "Where a linear schedule starts.", Number, "0.0001", leastBeta,
         mostBeta, rare},
        {"beta_end", "Last β", "Where a linear schedule ends.", Number, "0.02", leastBeta, mostBeta,
         rare},
        {"betas", "Custom β", "A custom schedule joins these values, evenly spaced, with lines.",
         NumberList, "0.0001,0.004,0.03", leastBeta, mostBeta, rare},
    };
}

std::vector<int> NoiseSchedule::spreadTimesteps(int count) const
{
    std::vector<int> chosen(count);
    std::ranges::transform(evenlySpaced({-1, steps() - 1.0}, count), chosen.begin(),
                           [](double t) { return std::lround(t); });
    return chosen;
}

std::vector<int> NoiseSchedule::timesteps(int count) const
{
    count = std::min(count, steps());
    std::vector<int> chosen(count);
    for (int i = 0; i < count; ++i) {
        chosen[i] = static_cast<int>(std::nearbyint(1.0 * steps() * (count - i) / count)) - 1;
    }
    return chosen;
}

} // namespace vitrine
