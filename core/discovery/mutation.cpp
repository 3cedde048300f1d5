#include "core/discovery/mutation.h"

#include "core/base/indices.h"
#include "core/discovery/form_algebra.h"
#include "core/discovery/form_kernel.h"
#include "core/numeric/statistics.h"

#include <numbers>
#include <utility>

namespace vitrine {
namespace {

class Mutator {
public:
    Mutator(Form form, const Sample& sample, const Units& units,
            const std::vector<Builtin>& functions, Random& random)
        : m_form(std::move(form)), m_sample(sample), m_units(units), m_functions(functions),
          m_random(random)
    {
        forSums(m_form, [&](Form& sum) {
            m_sums.push_back(&sum);
            for (auto& term : sum) {
                std::ranges::transform(term.powers, std::back_inserter(m_used), &InputPower::input);
                if (&sum != &m_form && !term.powers.empty()) {
                    m_arguments.push_back({{1, true}, term.powers});
                }
            }
        });
        std::ranges::sort(m_used);
        m_used.erase(std::ranges::unique(m_used).begin(), m_used.end());
    }

    Form mutate() &&
    {
        auto& sum = *pick(m_sums);
        auto& term = sum[below(sum.size())];
        if (chance(0.7)) {
            release();
        }
        if (chance(0.7)) {
            openUp(term);
        }
        const double roll = uniform(0, 1);
        if (roll < 0.27 || (roll >= 0.94 && sum.size() == 1)) {
            addTerm(sum, term);
        } else if (roll < 0.50 || (roll < 0.75 && !m_functions.empty())) {
            multiply(term, roll < 0.50 ? binomial() : function());
        } else if (roll < 0.81) {
            wrap(sum);
        } else if (roll < 0.88) {
            replaceFactor(term);
        } else if (roll < 0.94) {
            adjust(term);
        } else {
            sum.erase(sum.begin() + (&term - sum.data()));
        }
        return std::move(m_form);
    }

private:
    double uniform(double low, double high) { return randomUniform(m_random, low, high); }
    double logUniform(double low, double high)
    {
        return std::exp(uniform(std::log(low), std::log(high)));
    }
    bool chance(double p) { return uniform(0, 1) < p; }
    double sign() { return chance(0.5) ? 1 : -1; }
    int below(std::size_t count) { return static_cast<int>(m_random() % count); }

    template <class T>
    T pick(const std::vector<T>& options)
    {
        return options[below(options.size())];
    }

    int anInput() { return !m_used.empty() && chance(0.6) ? pick(m_used) : below(m_units.count()); }
    bool allows(Builtin function) const { return std::ranges::count(m_functions, function) != 0; }

    /// The largest size that a sum takes, or 1 where it is undefined.
    double peakOf(const Form& sum) const
    {
        const auto range = rangeOf(valuesOf(sum, m_sample));
        const double peak = std::max(-range.low, range.high);
        return std::isnormal(peak) ? peak : 1;
    }

    void raise(Term& term, int input, double by)
    {
        auto& exponent = term.exponentOf(input);
        exponent.free = !m_sample.isSigned[input];
        exponent.value += exponent.free                  ? by
                          : exponent.value > 0 && by < 0 ? -1
                                                         : std::ceil(std::abs(by));
    }

    /// Frees the exponents that earlier fits fixed.
    void release()
    {
        for (auto* sum : m_sums) {
            for (auto& term : *sum) {
                for (auto& power : term.powers) {
                    power.exponent.free = !m_sample.isSigned[power.input];
                }
                for (auto& factor : term.factors) {
                    factor.exponent.free =
                        factor.exponent.free ||
                        (!factor.function && isPositive(factor.inner) && chance(0.5));
                }
            }
        }
    }

    bool isPositive(const Form& sum) const { return std::ranges::min(valuesOf(sum, m_sample)) > 0; }

    /// Lets the term take on powers of inputs that it does not have yet.
    void openUp(Term& term)
    {
        constexpr double mostOpen = 9;
        for (int input = 0; input < m_units.count(); ++input) {
            if (!m_sample.isSigned[input] && chance(mostOpen / m_units.count())) {
                term.exponentOf(input).free = true;
            }
        }
    }

    /// One to three inputs with small exponents, or a product that the form has already.
    Term sparseMonomial()
    {
        if (!m_arguments.empty() && chance(0.25)) {
            return pick(m_arguments);
        }
        Term term;
        const double overall = pick<double>({1, 1, 1, 2});
        const int count = pick<int>({1, 1, 2, 2, 2, 3, 3});
        for (int i = 0; i < count; ++i) {
            const int input = anInput();
            if (term.exponentOf(input).value == 0) {
                raise(term, input, overall * (i == 0 && chance(0.6) ? 1 : sign()));
            }
        }
        return term;
    }

    Term monomial()
    {
        auto term = sparseMonomial();
        if (chance(0.6)) {
            openUp(term);
        }
        return term;
    }

    /// An angle can turn many times over, and least squares will not find its rate from far off. So
    /// half the time it starts from a plain multiple of the user's own numbers.
    Form angle()
    {
        constexpr double pi = std::numbers::pi;
        Form sum{chance(0.4) ? single(anInput()) : sparseMonomial()};
        const double unit = unitOf(sum[0], false, m_units);
        const double rate =
            chance(0.6) ? pick<double>({1, 1, 1, 1, 2, 2, 0.5, 0.5, 3, pi, 2 * pi, 4 * pi}) / unit
                        : logUniform(1, 25) / peakOf(sum);
        sum[0].coefficient.value = rate;
        if (chance(0.2)) {
            auto other = sum[0];
            raise(other, other.powers[below(other.powers.size())].input, -1);
            raise(other, anInput(), 1);
            other.coefficient.value = sign() * rate * unit / unitOf(other, false, m_units);
            sum.push_back(std::move(other));
        } else if (chance(0.2)) {
            sum.push_back({{uniform(-1, 1), true}});
        }
        for (auto& term : sum) {
            std::ranges::for_each(term.powers,
                                  [](InputPower& power) { power.exponent.free = false; });
        }
        return sum;
    }

    Term single(int input)
    {
        Term term;
        raise(term, input, 1);
        return term;
    }

    Factor wave()
    {
        const auto function = pick<Builtin>({Builtin::Sin, Builtin::Cos});
        return allows(function)
                   ? Factor{function, angle(), {pick<double>({1, 1, 1, 1, 2, 2, -1, -2})}}
                   : binomial();
    }

    Factor exponential()
    {
        Form inner{monomial()};
        inner[0].coefficient.value = sign() * logUniform(0.5, 8) / peakOf(inner);
        if (chance(0.15)) {
            inner[0].factors.push_back(difference());
            inner[0].factors[0].exponent = {2};
            inner[0].coefficient.value = -logUniform(0.1, 2);
        }
        return {Builtin::Exp, std::move(inner)};
    }

    /// x - y, x + y or x + c, which may change sign.
    Factor difference()
    {
        Form inner{single(anInput()), chance(0.7) ? single(anInput()) : Term()};
        inner[1].coefficient.value =
            (chance(0.7) ? -1 : 1) *
            (inner[1].powers.empty()
                 ? uniform(0.2, 1.5)
                 : unitOf(inner[0], false, m_units) / unitOf(inner[1], false, m_units));
        return {std::nullopt, std::move(inner), {pick<double>({1, 1, 2, 2, -1})}};
    }

    /// (1 + c·m)^p, where m may carry a function of its own.
    Factor binomial()
    {
        if (chance(0.15)) {
            return difference();
        }
        Term part = monomial();
        if (chance(0.15) && allows(Builtin::Exp)) {
            part = {{sign(), chance(0.3)}, {}, {exponential()}};
            return {std::nullopt, {{{1, false}}, std::move(part)}, {pick<double>({1, -1, -1})}};
        }
        if (chance(0.15) && allows(Builtin::Cos)) {
            part.factors.push_back(
                {pick<Builtin>({Builtin::Cos, allows(Builtin::Sin) ? Builtin::Sin : Builtin::Cos}),
                 angle()});
        }
        const bool crosses = chance(0.15);
        const double safe = uniform(0.2, 0.9) / peakOf({part});
        part.coefficient.value = crosses       ? -logUniform(0.5, 2)
                                 : chance(0.5) ? -safe
                                 : chance(0.5) ? safe
                                               : logUniform(0.3, 3);
        Form inner{{{1, false}}, std::move(part)};
        const bool mayBeFree = isPositive(inner);
        return {std::nullopt, std::move(inner),
                mayBeFree ? Constant{pick<double>({1, -1, -1, 0.5, -0.5, 2, -2}), chance(0.5)}
                          : Constant{pick<double>({1, 1, 2})}};
    }

    Factor function()
    {
        const auto chosen = chance(0.75) ? pick<Builtin>({Builtin::Sin, Builtin::Sin, Builtin::Sin,
                                                          Builtin::Exp, Builtin::Exp, Builtin::Log})
                                         : pick(m_functions);
        if (chosen == Builtin::Sin || chosen == Builtin::Cos || !allows(chosen)) {
            return wave();
        }
        if (chosen == Builtin::Exp) {
            return exponential();
        }
        if (chosen == Builtin::Abs) {
            return {chosen,
                    chance(0.5) ? difference().inner : Form{single(anInput())},
                    {pick<double>({1, 1, 0.5, 1.5}), chance(0.5)}};
        }
        Form inner{monomial()};
        inner[0].coefficient.value =
            chosen == Builtin::Arcsin ? uniform(0.3, 0.95) / peakOf(inner) : logUniform(0.5, 3);
        if (chosen == Builtin::Log && (chance(0.35) || !isPositive(inner))) {
            inner.push_back(
                {{1.01 * std::max(1.0, -std::ranges::min(valuesOf(inner, m_sample))), true}});
        }
        return {chosen, std::move(inner)};
    }

    /// Keeps the term about as large as it was.
    void multiply(Term& term, Factor factor)
    {
        const auto values = valuesOf({Term{{1, false}, {}, {factor}}}, m_sample);
        const double usual =
            std::copysign(std::hypot(mean(values), deviation(values)), mean(values));
        term.coefficient = {term.coefficient.value / (std::isnormal(usual) ? usual : 1), true};
        if (factor.function && factor.function != Builtin::Exp && chance(0.5)) {
            // The function probably takes over from the powers that stood in for it.
            for (const auto& inside : factor.inner.front().powers) {
                term.exponentOf(inside.input).value *= inside.exponent.value == 0 ? 1 : 0;
            }
        }
        term.factors.push_back(std::move(factor));
    }

    /// Like a term of the sum, with one of its inputs swapped for another throughout.
    Term echo(Term term)
    {
        Form copy{std::move(term)};
        std::vector<int> inputs = allIndices(m_units.count());
        for (int swaps = pick<int>({1, 2}); swaps > 0; --swaps) {
            std::swap(inputs[anInput()], inputs[below(inputs.size())]);
        }
        forSums(copy, [&](Form& sum) {
            for (auto& part : sum) {
                const double unit = unitOf(part, false, m_units);
                for (const auto& [input, exponent] : std::exchange(part.powers, {})) {
                    raise(part, inputs[input], exponent.value);
                }
                part.coefficient.value *= unit / unitOf(part, false, m_units);
            }
        });
        return std::move(copy.front());
    }

    void addTerm(Form& sum, const Term& sibling)
    {
        const double size = peakOf(sum);
        const double roll = uniform(0, 1);
        Term term;
        if (chance(0.15)) {
            sum.push_back(echo(sibling));
            sum.back().coefficient = {sum.back().coefficient.value * pick<double>({1, 0.3, -0.3}),
                                      true};
            return;
        }
        if (chance(0.08)) {
            term.factors.push_back(difference());
        } else if (roll < 0.45) {
            term = sibling;
            term.factors.resize(chance(0.5) ? 0 : term.factors.size());
            for (const auto& [input, exponent] : sparseMonomial().powers) {
                raise(term, input, exponent.value);
            }
            openUp(term);
        } else if (roll < 0.88) {
            term = chance(0.85) || m_functions.empty() ? monomial() : Term();
        }
        if (roll >= 0.2 && roll < 0.88 && !m_functions.empty() &&
            (term.powers.empty() || chance(0.25))) {
            term.factors.push_back(chance(0.75)  ? function()
                                   : chance(0.5) ? difference()
                                                 : binomial());
        }
        if (!term.factors.empty() && chance(0.3)) {
            term.powers.resize(chance(0.5) ? 0 : term.powers.size());
            term.factors.push_back(wave());
        }
        term.coefficient = {1, true};
        term.coefficient.value = sign() * logUniform(0.01, 0.3) * size / peakOf({term});
        sum.push_back(std::move(term));
    }

    /// Puts the whole sum inside a function that is nearly straight there, or inside brackets.
    void wrap(Form& sum)
    {
        const auto function =
            m_functions.empty() || chance(0.3) ? std::nullopt : std::optional(pick(m_functions));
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
        } else if (!bends && chance(0.7)) {
            multiply(sum.front(), binomial());
        }
    }

    void replaceFactor(Term& term)
    {
        if (term.factors.empty()) {
            multiply(term, binomial());
            return;
        }
        const auto place = term.factors.begin() + below(term.factors.size());
        auto old = std::move(*place);
        term.factors.erase(place);
        const auto values = valuesOf({Term{{1, false}, {}, {old}}}, m_sample);
        term.coefficient = {term.coefficient.value * mean(values), true};
        openUp(term);
        if (chance(0.5)) {
            // Another function of the same argument.
            auto fresh = chance(0.5) || m_functions.empty() ? binomial() : function();
            auto* argument = &fresh.inner.back();
            argument =
                argument->factors.empty() ? argument : &argument->factors.front().inner.front();
            argument->powers = pick(old.inner).powers;
            if (chance(0.5)) {
                argument->coefficient.value =
                    sign() * pick<double>({1, 1, 2, 0.5}) / unitOf(*argument, false, m_units);
            }
            multiply(term, std::move(fresh));
        } else if (chance(0.7)) {
            multiply(term, chance(0.5) || m_functions.empty() ? binomial() : function());
        }
    }

    void adjust(Term& term)
    {
        if (!term.factors.empty() && chance(0.5)) {
            auto& factor = term.factors[below(term.factors.size())];
            if (chance(0.5)) {
                factor.exponent = {pick<double>({1, -1, 2, -2, 0.5, -0.5})};
            } else {
                factor.function = chance(0.5) || m_functions.empty()
                                      ? std::nullopt
                                      : std::optional(pick(m_functions));
            }
        } else {
            raise(term, anInput(), sign());
        }
    }

    Form m_form;
    const Sample& m_sample;
    const Units& m_units;
    const std::vector<Builtin>& m_functions;
    Random& m_random;
    std::vector<Form*> m_sums;
    std::vector<int> m_used;
    std::vector<Term> m_arguments; ///< the products that already stand inside brackets
};

} // namespace

const std::vector<Builtin>& searchableFunctions()
{
    using enum Builtin;
    static const std::vector functions{Exp, Log, Sin, Cos, Tanh, Arctan, Arcsin, Abs};
    return functions;
}

Form mutated(Form form, const Sample& sample, const Units& units,
             const std::vector<Builtin>& functions, Random& random)
{
    // Some steps only pay in pairs, such as a numerator and its denominator.
    for (int changes = random() % 4 == 0 ? 2 : 1; changes > 0; --changes) {
        form = Mutator(std::move(form), sample, units, functions, random).mutate();
    }
    return form;
}

Form powerLaw(const Sample& sample)
{
    Term term{{median(sample.target), true}};
    for (int input = 0; input < sample.inputs.rows; ++input) {
        if (!sample.isSigned[input]) {
            term.exponentOf(input).free = true;
        }
    }
    return {term};
}

} // namespace vitrine
