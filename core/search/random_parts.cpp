#include "core/search/random_parts.h"

#include "core/numeric/statistics.h"
#include "core/search/form_algebra.h"
#include "core/search/form_kernel.h"
#include "core/search/mutation_odds.h"

#include <numbers>

namespace vitrine {

RandomParts::RandomParts(const Form& form, const Sample& sample, const ColumnScales& scales,
                         const std::vector<Builtin>& functions, Random& random)
    : m_sample(sample), m_scales(scales), m_functions(functions), m_random(random)
{
    forSums(form, [&](const Form& sum) {
        for (const auto& term : sum) {
            std::ranges::transform(term.powers, std::back_inserter(m_used), &InputPower::input);
            if (&sum != &form && !term.powers.empty()) {
                m_arguments.push_back({{1, true}, term.powers});
            }
        }
    });
    std::ranges::sort(m_used);
    m_used.erase(std::ranges::unique(m_used).begin(), m_used.end());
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
    exponent.value += exponent.free                  ? by
                      : exponent.value > 0 && by < 0 ? -1
                                                     : std::ceil(std::abs(by));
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

Term RandomParts::sparseMonomial()
{
    if (!m_arguments.empty() && chance(odds::productAlreadyInUse)) {
        return pick(m_arguments);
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
    if (chance(odds::offerProductEveryInput)) {
        openUp(term);
    }
    return term;
}

Form RandomParts::angle()
{
    constexpr double pi = std::numbers::pi;
    Form sum{chance(odds::angleOfOneInput) ? single(anInput()) : sparseMonomial()};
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
    } else if (chance(odds::phase)) {
        sum.push_back({{uniform(-1, 1), true}});
    }
    for (auto& term : sum) {
        std::ranges::for_each(term.powers, [](InputPower& power) { power.exponent.free = false; });
    }
    return sum;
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
    return allows(function) ? Factor{function, angle(), {pick<double>({1, 1, 1, 1, 2, 2, -1, -2})}}
                            : binomial();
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
    Form inner{single(anInput()), chance(odds::differenceOfInputs) ? single(anInput()) : Term()};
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
        return {std::nullopt, {{{1, false}}, std::move(part)}, {pick<double>({1, -1, -1})}};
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
