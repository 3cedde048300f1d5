#include "core/search/random_parts.h"

#include "core/numeric/statistics.h"
#include "core/search/form_algebra.h"
#include "core/search/form_kernel.h"
#include "core/search/mutation_odds.h"

#include <numbers>
#include <numeric>
#include <utility>

namespace vitrine {

RandomParts::RandomParts(Form form, const Sample& sample, const ColumnScales& scales,
                         const std::vector<Builtin>& functions, Random& random)
    : m_form(std::move(form)), m_sample(sample), m_scales(scales), m_functions(functions),
      m_random(random), m_used(inputsOf(m_form))
{
    for (const auto& term : m_form) {
        for (const auto& factor : term.factors) {
            collectArguments(factor.inner);
        }
    }
}

void RandomParts::collectArguments(const Form& inner)
{
    forSums(inner, [&](const Form& sum) {
        for (const auto& term : sum) {
            if (!term.powers.empty()) {
                m_arguments.push_back({{1, true}, term.powers});
            }
        }
    });
}

void RandomParts::keepToArgumentsOf(const Factor& factor)
{
    m_arguments.clear();
    collectArguments(factor.inner);
    m_keepsToArguments = !m_arguments.empty();
}

int RandomParts::anInput()
{
    return !m_used.empty() && chance(odds::inputAlreadyInUse) ? pick(m_used)
                                                              : below(m_scales.count());
}

double RandomParts::peakOf(const Form& sum) const
{
    const auto range = rangeOf(valuesOf(sum, m_sample));
    const double peak = std::max(-range.low, range.high);
    return std::isnormal(peak) ? peak : 1;
}

void RandomParts::raise(Term& term, int input, double by)
{
    auto& exponent = term.exponentOf(input);
    exponent.free = !m_sample.takesWholePowers[input];
    const bool mayFall = exponent.value > 0 || !m_scales.reachesZero[input];
    exponent.value += exponent.free ? by : std::ceil(std::abs(by)) * (by < 0 && mayFall ? -1 : 1);
}

bool RandomParts::isPositive(const Form& sum) const
{
    return std::ranges::min(valuesOf(sum, m_sample)) > 0;
}

void RandomParts::openUp(Term& term)
{
    constexpr double mostOpen = 9;
    for (int input = 0; input < m_scales.count(); ++input) {
        if (!m_sample.takesWholePowers[input] && chance(mostOpen / m_scales.count())) {
            term.exponentOf(input).free = true;
        }
    }
}

Term RandomParts::productInUse()
{
    auto term = pick(m_arguments);
    const auto sizeOf = [](const InputPower& power) { return std::abs(power.exponent.value); };
    const double largest = sizeOf(std::ranges::max(term.powers, {}, sizeOf));
    if (largest > 0 && chance(odds::productInUseGetsWholePowers)) {
        const bool keepsSize = largest > 0.5 && chance(odds::productInUseKeepsItsSize);
        const double steps = keepsSize ? largest : pick<double>({1, 1, 1, 2});
        const double overall = keepsSize ? 1 : pick<double>({1, 1, 2, 2, -1, -2});
        for (const auto& [input, exponent] : std::exchange(term.powers, {})) {
            if (const double whole = std::round(steps * exponent.value / largest); whole != 0) {
                raise(term, input, overall * whole);
            }
        }
    }
    return term;
}

Term RandomParts::sparseMonomial()
{
    if (m_keepsToArguments || (!m_arguments.empty() && chance(odds::productAlreadyInUse))) {
        return productInUse();
    }
    Term term;
    const double overall = pick<double>({1, 1, 1, 2});
    const int count = pick<int>({1, 1, 2, 2, 2, 3, 3});
    for (int i = 0; i < count; ++i) {
        const int input = anInput();
        if (term.exponentOf(input).value == 0) {
            raise(term, input, overall * (i == 0 && chance(odds::firstPowerPositive) ? 1 : sign()));
        }
    }
    return term;
}

Term RandomParts::monomial()
{
    auto term = sparseMonomial();
    if (!m_keepsToArguments && chance(odds::offerProductEveryInput)) {
        openUp(term);
    }
    return term;
}

Form RandomParts::randomAngle()
{
    constexpr double pi = std::numbers::pi;
    Form sum{!m_keepsToArguments && chance(odds::angleOfOneInput) ? single(anInput())
                                                                  : sparseMonomial()};
    const double unit = unitOf(sum[0], false, m_scales);
    const double rate =
        chance(odds::plainRate)
            ? pick<double>({1, 1, 1, 1, 2, 2, 0.5, 0.5, 3, pi, 2 * pi, 4 * pi}) / unit
            : logUniform(1, 25) / peakOf(sum);
    sum[0].coefficient.value = rate;
    if (chance(odds::differenceOfAngles)) {
        auto other = sum[0];
        raise(other, other.powers[below(other.powers.size())].input, -1);
        raise(other, anInput(), 1);
        other.coefficient.value = sign() * rate * unit / unitOf(other, false, m_scales);
        sum.push_back(std::move(other));
    }
    for (auto& term : sum) {
        std::ranges::for_each(term.powers, [](InputPower& power) { power.exponent.free = false; });
    }
    return sum;
}

Form RandomParts::angle()
{
    constexpr int tries = 10;
    auto best = randomAngle();
    if (chance(odds::angleSuitsResiduals)) {
        auto residuals = valuesOf(m_form, m_sample);
        std::ranges::transform(
            residuals, m_sample.target, residuals.begin(), [&](double f, double y) {
                const double size = (std::abs(f) + std::abs(y)) / m_sample.scale.knee;
                return (y - f) / std::copysign(1 + size, f);
            });
        const double centre = mean(residuals);
        const auto powerAt = [&](const Form& angle) {
            double power = 0;
            for (const auto function : {Builtin::Sin, Builtin::Cos}) {
                const auto wave = valuesOf({Term{{1, false}, {}, {{function, angle}}}}, m_sample);
                const double sum = std::transform_reduce(
                    wave.begin(), wave.end(), residuals.begin(), 0.0, std::plus(),
                    [centre](double w, double r) { return w * (r - centre); });
                power += sum * sum;
            }
            return power;
        };
        double most = powerAt(best);
        for (int i = 1; i < tries; ++i) {
            auto other = randomAngle();
            if (const double power = powerAt(other); power > most) {
                most = power;
                best = std::move(other);
            }
        }
    }
    if (best.size() == 1 && chance(odds::phase)) {
        best.push_back({{uniform(-1, 1), true}});
    }
    return best;
}

Term RandomParts::single(int input)
{
    Term term;
    raise(term, input, 1);
    return term;
}

Factor RandomParts::wave()
{
    const auto function = pick<Builtin>({Builtin::Sin, Builtin::Cos});
    if (!allows(function)) {
        return binomial();
    }
    Factor factor{function, angle()};
    const bool keepsSign = isPositive({Term{{1, false}, {}, {factor}}});
    factor.exponent = {pick<double>({1, 1, 1, 1, 2, 2, -1, -2}), keepsSign};
    // A squared wave turns twice as fast.
    if (std::abs(factor.exponent.value) == 2 && !keepsSign && chance(odds::squaredWaveIsSlower)) {
        std::ranges::for_each(factor.inner, [](Term& term) { term.coefficient.value /= 2; });
    }
    return factor;
}

Factor RandomParts::exponential()
{
    Form inner{monomial()};
    inner[0].coefficient.value = sign() * logUniform(0.5, 8) / peakOf(inner);
    if (chance(odds::gaussian)) {
        inner[0].factors.push_back(difference());
        inner[0].factors[0].exponent = {2};
        inner[0].coefficient.value = -logUniform(0.1, 2);
    }
    return {Builtin::Exp, std::move(inner)};
}

Factor RandomParts::difference()
{
    const int first = anInput();
    const int second = chance(odds::differenceOfInputs) ? anInput() : first;
    Form inner{single(first), second != first ? single(second) : Term()};
    inner[1].coefficient.value = (chance(odds::differenceSubtracts) ? -1 : 1) *
                                 (inner[1].powers.empty() ? uniform(0.2, 1.5)
                                                          : unitOf(inner[0], false, m_scales) /
                                                                unitOf(inner[1], false, m_scales));
    return {std::nullopt, std::move(inner), {pick<double>({1, 1, 2, 2, -1})}};
}

Factor RandomParts::binomial()
{
    if (chance(odds::binomialIsDifference)) {
        return difference();
    }
    Term part = monomial();
    if (chance(odds::binomialOfExponential) && allows(Builtin::Exp)) {
        part = {{sign(), chance(odds::exponentialsWeightIsFree)}, {}, {exponential()}};
        Term other{{1, false}};
        if (chance(odds::exponentialsAreHyperbolic)) {
            other.factors = part.factors;
            other.factors[0].inner[0].coefficient.value *= -1;
        }
        return {std::nullopt, {std::move(other), std::move(part)}, {pick<double>({1, -1, -1})}};
    }
    if (chance(odds::binomialOfWave) && allows(Builtin::Cos)) {
        part.factors.push_back(
            {pick<Builtin>({Builtin::Cos, allows(Builtin::Sin) ? Builtin::Sin : Builtin::Cos}),
             angle()});
    }
    const bool crosses = chance(odds::binomialCrossesZero);
    const double safe = uniform(0.2, 0.9) / peakOf({part});
    part.coefficient.value = crosses                             ? -logUniform(0.5, 2)
                             : chance(odds::binomialFalls)       ? -safe
                             : chance(odds::binomialRisesGently) ? safe
                                                                 : logUniform(0.3, 3);
    Form inner{{{1, false}}, std::move(part)};
    const bool mayBeFree = isPositive(inner);
    return {std::nullopt, std::move(inner),
            mayBeFree ? Constant{pick<double>({1, -1, -1, 0.5, -0.5, 2, -2}),
                                 chance(odds::exponentIsFree)}
                      : Constant{pick<double>({1, 1, 2})}};
}

Factor RandomParts::function()
{
    const auto chosen = chance(odds::commonFunction)
                            ? pick<Builtin>({Builtin::Sin, Builtin::Sin, Builtin::Sin, Builtin::Exp,
                                             Builtin::Exp, Builtin::Log})
                            : pick(m_functions);
    if (chosen == Builtin::Sin || chosen == Builtin::Cos || !allows(chosen)) {
        return wave();
    }
    if (chosen == Builtin::Exp) {
        return exponential();
    }
    if (chosen == Builtin::Abs) {
        return {chosen,
                chance(odds::absOfDifference) ? difference().inner : Form{single(anInput())},
                {pick<double>({1, 1, 0.5, 1.5}), chance(odds::exponentIsFree)}};
    }
    Form inner{monomial()};
    inner[0].coefficient.value =
        chosen == Builtin::Arcsin ? uniform(0.3, 0.95) / peakOf(inner) : logUniform(0.5, 3);
    if (chosen == Builtin::Log && (chance(odds::logWithOffset) || !isPositive(inner))) {
        inner.push_back(
            {{1.01 * std::max(1.0, -std::ranges::min(valuesOf(inner, m_sample))), true}});
    }
    return {chosen, std::move(inner)};
}

} // namespace vitrine
