#include "core/search/mutation.h"

#include "core/base/indices.h"
#include "core/numeric/linear_algebra.h"
#include "core/numeric/statistics.h"
#include "core/search/form_algebra.h"
#include "core/search/form_kernel.h"
#include "core/search/mutation_odds.h"
#include "core/search/random_parts.h"

#include <numbers>
#include <utility>

namespace vitrine {
namespace {

enum class Change { AddTerm, Binomial, Function, Wrap, Replace, Adjust, Remove };
enum class NewTerm { OtherPowers, AnotherFactor, Fresh, Constant };

class Mutator : RandomParts {
public:
    Mutator(Form form, const Sample& sample, const ColumnScales& scales,
            const std::vector<Builtin>& functions, Random& random)
        : RandomParts(std::move(form), sample, scales, functions, random)
    {
        forSums(this->form(), [&](Form& sum) { m_sums.push_back(&sum); });
    }

    Form mutate() &&
    {
        auto& sum = *pick(m_sums);
        auto& term = sum[below(sum.size())];
        if (chance(odds::freeTheExponents)) {
            release();
        }
        if (chance(odds::offerTermEveryInput)) {
            openUp(term);
        }
        switch (oneOf<Change>({{Change::AddTerm, odds::addTerm},
                               {Change::Binomial, odds::multiplyByBinomial},
                               {Change::Function, odds::multiplyByFunction},
                               {Change::Wrap, odds::wrapSum},
                               {Change::Replace, odds::replaceFactor},
                               {Change::Adjust, odds::adjustExponent},
                               {Change::Remove, odds::removeTerm}})) {
        case Change::AddTerm:
            addTerm(sum, term);
            break;
        case Change::Binomial:
            multiply(term, binomial());
            break;
        case Change::Function:
            functions().empty() ? wrap(sum) : multiply(term, function());
            break;
        case Change::Wrap:
            wrap(sum);
            break;
        case Change::Replace:
            replaceFactor();
            break;
        case Change::Adjust:
            adjust(term);
            break;
        case Change::Remove:
            sum.size() == 1 ? addTerm(sum, term)
                            : void(sum.erase(sum.begin() + (&term - sum.data())));
            break;
        }
        return std::move(form());
    }

private:
    /// Frees the constants that earlier fits fixed.
    void release()
    {
        for (auto* sum : m_sums) {
            for (auto& term : *sum) {
                term.coefficient.free |= !term.powers.empty();
                for (auto& power : term.powers) {
                    power.exponent.free = !sample().takesWholePowers[power.input];
                }
                for (auto& factor : term.factors) {
                    factor.exponent.free =
                        factor.exponent.free || (!factor.function && isPositive(factor.inner) &&
                                                 chance(odds::freeABracketsExponent));
                }
            }
        }
    }

    /// Leaves the factor no constant to fit, as in 1 - v²/c². With any, it might slide off into an
    /// approximation that fits noisy rows as well as the law does.
    void makePlain(Factor& factor)
    {
        factor.exponent.free = false;
        for (auto& term : factor.inner) {
            std::erase_if(term.powers, [](const InputPower& p) { return p.exponent.value == 0; });
            std::ranges::for_each(term.powers, [](InputPower& p) { p.exponent.free = false; });
            std::ranges::for_each(term.factors, [this](Factor& inner) { makePlain(inner); });
            const bool isAngle = factor.function == Builtin::Sin || factor.function == Builtin::Cos;
            const double one =
                std::copysign(1 / unitOf(term, false, scales()), term.coefficient.value);
            term.coefficient = {isAngle ? term.coefficient.value : one, isAngle};
        }
    }

    /// Keeps the term about as large as it was.
    void multiply(Term& term, Factor factor)
    {
        if (chance(keepsToArguments() ? odds::replacementIsPlain : odds::factorIsPlain)) {
            makePlain(factor);
        }
        const auto values = valuesOf({Term{{1, false}, {}, {factor}}}, sample());
        const double usual =
            std::copysign(std::hypot(mean(values), deviation(values)), mean(values));
        term.coefficient = {term.coefficient.value / (std::isnormal(usual) ? usual : 1), true};
        if (factor.function && factor.function != Builtin::Exp &&
            chance(odds::functionReplacesPowers)) {
            // The function probably takes over from the powers that stood in for it.
            for (const auto& inside : factor.inner.front().powers) {
                if (auto& outside = term.exponentOf(inside.input); inside.exponent.value != 0) {
                    outside.value = 0;
                }
            }
        }
        if (factor.function == Builtin::Sin && factor.inner.size() == 1 &&
            chance(odds::sineIsOverItsAngle)) {
            for (const auto& [input, exponent] : factor.inner.front().powers) {
                raise(term, input, -exponent.value * factor.exponent.value);
            }
        }
        term.factors.push_back(std::move(factor));
    }

    /// Like a term of the sum, with one of its inputs swapped for another throughout.
    Term withInputsSwapped(Term term)
    {
        Form copy{std::move(term)};
        std::vector<int> inputs = allIndices(scales().count());
        for (int swaps = pick<int>({1, 2}); swaps > 0; --swaps) {
            std::swap(inputs[anInput()], inputs[below(inputs.size())]);
        }
        forSums(copy, [&](Form& sum) {
            for (auto& part : sum) {
                const double unit = unitOf(part, false, scales());
                for (const auto& [input, exponent] : std::exchange(part.powers, {})) {
                    raise(part, inputs[input], exponent.value);
                }
                part.coefficient.value *= unit / unitOf(part, false, scales());
            }
        });
        return std::move(copy.front());
    }

    /// The next term of a series: one of the factors has another power, or a wave another rate.
    Term nextInSeries(Term term)
    {
        auto& factor = term.factors[below(term.factors.size())];
        const bool isWave = factor.function == Builtin::Sin || factor.function == Builtin::Cos;
        if (isWave && chance(odds::seriesIsOfHarmonics)) {
            const double multiple = pick<double>({2, 0.5, 3});
            std::ranges::for_each(factor.inner, [=](Term& t) { t.coefficient.value *= multiple; });
        } else {
            factor.exponent = {std::round(factor.exponent.value) == 1 ? 2.0 : 1.0};
        }
        if (isWave) {
            factor.function = allows(Builtin::Cos) && chance(odds::seriesTurnsToCosine)
                                  ? Builtin::Cos
                                  : factor.function;
        }
        openUp(term);
        return term;
    }

    void addTerm(Form& sum, const Term& sibling)
    {
        const double size = peakOf(sum);
        if (chance(odds::siblingWithInputsSwapped)) {
            sum.push_back(withInputsSwapped(sibling));
            sum.back().coefficient = {sum.back().coefficient.value * pick<double>({1, 0.3, -0.3}),
                                      true};
            return;
        }
        const auto kind = oneOf<NewTerm>({{NewTerm::OtherPowers, odds::siblingWithOtherPowers},
                                          {NewTerm::AnotherFactor, odds::siblingWithAnotherFactor},
                                          {NewTerm::Fresh, odds::freshProduct},
                                          {NewTerm::Constant, odds::constantTerm}});
        Term term;
        if (!sibling.factors.empty() && chance(odds::termContinuesASeries)) {
            term = nextInSeries(sibling);
            term.coefficient = {sign() * 0.3 * sibling.coefficient.value, true};
            sum.push_back(std::move(term));
            return;
        }
        if (chance(odds::termIsDifference)) {
            term.factors.push_back(difference());
        } else if (kind == NewTerm::OtherPowers || kind == NewTerm::AnotherFactor) {
            term = sibling;
            if (chance(odds::siblingDropsFactors)) {
                term.factors.clear();
            }
            for (const auto& [input, exponent] : sparseMonomial().powers) {
                raise(term, input, exponent.value);
            }
            openUp(term);
        } else if (kind == NewTerm::Fresh && (chance(odds::termHasPowers) || functions().empty())) {
            term = monomial();
        }
        const bool mayHaveFactor =
            (kind == NewTerm::AnotherFactor || kind == NewTerm::Fresh) && !functions().empty();
        if (mayHaveFactor && (term.powers.empty() || chance(odds::termHasFactor))) {
            term.factors.push_back(chance(odds::termsFactorIsFunction)      ? function()
                                   : chance(odds::termsBracketIsDifference) ? difference()
                                                                            : binomial());
        }
        if (!term.factors.empty() && chance(odds::termHasWave)) {
            if (chance(odds::waveReplacesPowers)) {
                term.powers.clear();
            }
            term.factors.push_back(wave());
        }
        term.coefficient = {1, true};
        term.coefficient.value = sign() * logUniform(0.01, 0.3) * size / peakOf({term});
        sum.push_back(std::move(term));
    }

    /// Puts the whole sum inside a function that is nearly straight there, or inside brackets.
    void wrap(Form& sum)
    {
        const auto function = functions().empty() || chance(odds::wrapInBrackets)
                                  ? std::nullopt
                                  : std::optional(pick(functions()));
        const bool bends = function && function != Builtin::Abs;
        const double gain = bends ? uniform(0.4, 0.95) / peakOf(sum) : 1;
        auto inner = std::exchange(sum, {});
        for (auto& term : inner) {
            term.coefficient = {term.coefficient.value * gain, true};
        }
        if (function == Builtin::Log || function == Builtin::Cos) {
            inner.push_back({{function == Builtin::Log ? 1 : -std::numbers::pi / 2, true}});
        }
        const Constant exponent{1, !function && isPositive(inner)};
        sum.push_back({{1 / gain, true}, {}, {{function, std::move(inner), exponent}}});
        if (function == Builtin::Exp) {
            sum.push_back({{-1 / gain, true}});
        } else if (!bends && chance(odds::bracketsGainBinomial)) {
            multiply(sum.front(), binomial());
        }
    }

    Factor anyFactor()
    {
        return chance(odds::replacementIsBinomial) || functions().empty() ? binomial() : function();
    }

    void replaceFactor()
    {
        std::vector<Term*> owners;
        for (auto* sum : m_sums) {
            for (auto& term : *sum) {
                owners.insert(owners.end(), term.factors.size(), &term);
            }
        }
        if (owners.empty()) {
            multiply(form().front(), binomial());
            return;
        }
        auto& term = *pick(owners);
        std::swap(term.factors[below(term.factors.size())], term.factors.back());
        Term removed{{1, false}, {}, {std::move(term.factors.back())}};
        term.factors.pop_back();
        if (chance(odds::replacementTakesSimilarFactors)) {
            // Several factors of the same inputs are often an approximation of one.
            const auto inputs = inputsOf(removed.factors.front().inner);
            const auto similar = std::ranges::partition(term.factors, [&](const Factor& factor) {
                return !std::ranges::includes(inputs, inputsOf(factor.inner));
            });
            std::ranges::move(similar, std::back_inserter(removed.factors));
            term.factors.erase(similar.begin(), similar.end());
        }
        term.coefficient = {term.coefficient.value * mean(valuesOf({removed}, sample())), true};
        openUp(term);
        if (chance(odds::replacementKeepsArgument)) {
            keepToArgumentsOf(removed.factors.front());
            multiply(term, anyFactor());
            if (chance(odds::replacementIsTwoFactors)) {
                multiply(term, binomial());
            }
        } else if (chance(odds::removedFactorIsReplaced)) {
            multiply(term, anyFactor());
        }
    }

    void adjust(Term& term)
    {
        if (!term.factors.empty() && chance(odds::adjustAFactor)) {
            auto& factor = term.factors[below(term.factors.size())];
            if (chance(odds::adjustItsExponent)) {
                factor.exponent = {pick<double>({1, -1, 2, -2, 0.5, -0.5})};
            } else {
                factor.function = chance(odds::dropItsFunction) || functions().empty()
                                      ? std::nullopt
                                      : std::optional(pick(functions()));
            }
        } else {
            raise(term, anInput(), sign());
        }
    }

    std::vector<Form*> m_sums;
};

} // namespace

const std::vector<Builtin>& formFunctions()
{
    using enum Builtin;
    static const std::vector functions{Exp, Log, Sin, Cos, Tanh, Arctan, Arcsin, Abs};
    return functions;
}

Form mutated(Form form, const Sample& sample, const ColumnScales& scales,
             const std::vector<Builtin>& functions, Random& random)
{
    for (int changes = randomChance(random, odds::twoAtOnce) ? 2 : 1; changes > 0; --changes) {
        form = Mutator(std::move(form), sample, scales, functions, random).mutate();
    }
    return form;
}

Form signedPowerLaw(const Sample& sample)
{
    const auto& columns = sample.columns<double>();
    const int inputs = sample.inputCount();
    Matrix logInputs(sample.rows, inputs + 1, 1);
    Matrix logTarget(sample.rows, 1);
    for (int r = 0; r < sample.rows; ++r) {
        for (int input = 0; input < inputs; ++input) {
            logInputs(r, input) = columns.logarithm(input)[r];
        }
        logTarget(r, 0) = std::log(std::abs(sample.target[r]) + 1e-12);
    }
    const auto exponents = leastSquares(logInputs, logTarget);
    Term term;
    for (int input = 0; input < inputs; ++input) {
        const double p = std::clamp(exponents(input, 0), -8.0, 8.0);
        term.exponentOf(input) =
            sample.takesWholePowers[input] ? Constant{std::round(p)} : Constant{p, true};
    }
    auto ratios = valuesOf({term}, sample);
    std::ranges::transform(sample.target, ratios, ratios.begin(), std::divides());
    std::erase_if(ratios, [](double ratio) { return !std::isfinite(ratio); });
    term.coefficient.value = ratios.empty() ? 1 : median(ratios);
    return {term};
}

Form powerLaw(const Sample& sample)
{
    Term term{{median(sample.target), true}};
    for (int input = 0; input < sample.inputCount(); ++input) {
        if (!sample.takesWholePowers[input]) {
            term.exponentOf(input).free = true;
        }
    }
    return {term};
}

} // namespace vitrine
