#include "core/search/form_algebra.h"

#include "core/formula/nice_number.h"
#include "core/formula/tidy.h"

#include <algorithm>
#include <numbers>

namespace vitrine {
namespace {

bool isWhole(const Constant& constant)
{
    return !constant.free && constant.value == std::round(constant.value);
}

void addScaled(Constant& target, const Constant& amount, const Constant& scale)
{
    target = {target.value + amount.value * scale.value, target.free || amount.free || scale.free};
}

/// Moves `pulled` from inside a factor's brackets to the term outside them.
void pullOut(Term& outside, Factor& factor, const Term& pulled)
{
    outside.coefficient = {outside.coefficient.value *
                               std::pow(pulled.coefficient.value, factor.exponent.value),
                           outside.coefficient.free || pulled.coefficient.free};
    for (const auto& [input, exponent] : pulled.powers) {
        addScaled(outside.exponentOf(input), exponent, factor.exponent);
    }
    for (auto& term : factor.inner) {
        term.coefficient = {term.coefficient.value / pulled.coefficient.value,
                            term.coefficient.free || pulled.coefficient.free};
        for (const auto& [input, exponent] : pulled.powers) {
            addScaled(term.exponentOf(input), exponent, {-1, false});
        }
    }
}

/// Makes the plainest term in the brackets ±1 in the user's units, apart from inputs that take
/// whole powers.
void fixScale(Term& outside, Factor& factor, const ColumnScales& scales)
{
    auto& pivot = *std::ranges::min_element(factor.inner, {}, [](const Term& term) {
        return std::tuple(term.factors.size(), term.powers.size(), term.coefficient.free,
                          -std::abs(term.coefficient.value));
    });
    Term kept{{1, false}, pivot.powers};
    Term pulled{pivot.coefficient, pivot.powers};
    std::erase_if(kept.powers,
                  [&](const InputPower& p) { return !scales.takesWholePowers[p.input]; });
    std::erase_if(pulled.powers,
                  [&](const InputPower& p) { return scales.takesWholePowers[p.input]; });
    const double size = 1 / unitOf(kept, false, scales);
    pulled.coefficient.value = std::abs(pivot.coefficient.value) / size;
    if (!std::isnormal(pulled.coefficient.value)) {
        return;
    }
    pullOut(outside, factor, pulled);
    pivot.coefficient = {std::copysign(size, pivot.coefficient.value), false};
    pivot.powers = kept.powers;
}

/// log(c·x^0.001) is 0.001·log(c'·x).
void fixScaleOfLogarithm(Term& outside, Factor& factor)
{
    auto& [coefficient, powers, factors] = factor.inner.front();
    if (factor.inner.size() > 1 || !factors.empty() || !isWhole(factor.exponent) ||
        !std::ranges::all_of(powers, [](const InputPower& p) { return p.exponent.free; })) {
        return;
    }
    auto& largest = *std::ranges::max_element(
        powers, {}, [](const InputPower& p) { return std::abs(p.exponent.value); });
    const double scale = largest.exponent.value;
    if (const double inside = std::pow(coefficient.value, 1 / scale); std::isnormal(inside)) {
        coefficient = {inside, true};
        std::ranges::for_each(powers, [=](InputPower& p) { p.exponent.value /= scale; });
        largest.exponent.free = false;
        outside.coefficient = {outside.coefficient.value * std::pow(scale, factor.exponent.value),
                               true};
    }
}

/// Returns false if the factor has gone into the term, or into `unpacked`.
bool cleanFactor(Term& term, Factor& factor, std::vector<Factor>& unpacked,
                 const ColumnScales& scales)
{
    if (!factor.exponent.free && factor.exponent.value == 0) {
        return false;
    }
    if (std::ranges::all_of(factor.inner, &Term::isConstant)) {
        const double inside = factor.inner.empty() ? 0 : factor.inner.front().coefficient.value;
        term.coefficient = {
            term.coefficient.value *
                std::pow(factor.function ? valueOf(*factor.function, inside) : inside,
                         factor.exponent.value),
            true};
        return false;
    }
    if (factor.function == Builtin::Exp) {
        std::erase_if(factor.inner, [&](const Term& inner) {
            term.coefficient.value *=
                inner.isConstant() ? std::exp(inner.coefficient.value * factor.exponent.value) : 1;
            return inner.isConstant();
        });
    }
    if (factor.function == Builtin::Log) {
        fixScaleOfLogarithm(term, factor);
    }
    if (!factor.function || factor.function == Builtin::Abs) {
        fixScale(term, factor, scales);
    }
    if (auto& only = factor.inner.front(); !factor.function && factor.inner.size() == 1 &&
                                           (isWhole(factor.exponent) || only.isConstant())) {
        pullOut(term, factor, Term{only.coefficient, only.powers});
        for (auto& inner : only.factors) {
            inner.exponent.value *= factor.exponent.value;
            unpacked.push_back(std::move(inner));
        }
        return false;
    }
    return true;
}

void dropZeroPowers(Form& sum)
{
    for (auto& term : sum) {
        std::erase_if(term.powers, [](const InputPower& p) {
            return !p.exponent.free && std::abs(p.exponent.value) < 1e-12;
        });
    }
}

bool areAlike(const Term& a, const Term& b)
{
    return a.factors.empty() && b.factors.empty() &&
           std::ranges::equal(a.powers, b.powers, [](auto& p, auto& q) {
               return p.input == q.input && !p.exponent.free && !q.exponent.free &&
                      p.exponent.value == q.exponent.value;
           });
}

void cleanSum(Form& sum, const ColumnScales& scales)
{
    std::erase_if(sum, [](const Term& term) {
        return !term.coefficient.free && term.coefficient.value == 0;
    });
    for (auto& term : sum) {
        std::vector<Factor> kept;
        for (auto& factor : term.factors) {
            if (cleanFactor(term, factor, kept, scales)) {
                dropZeroPowers(factor.inner);
                kept.push_back(std::move(factor));
            }
        }
        term.factors = std::move(kept);
    }
    dropZeroPowers(sum);
    for (auto i = std::ssize(sum) - 1; i > 0; --i) {
        const auto twin = std::find_if(sum.begin(), sum.begin() + i,
                                       [&](const Term& term) { return areAlike(term, sum[i]); });
        if (twin != sum.begin() + i) {
            twin->coefficient = {twin->coefficient.value + sum[i].coefficient.value, true};
            sum.erase(sum.begin() + i);
        }
    }
}

Expression sumOf(const Form& form, bool isOutermost, const ColumnScales& scales)
{
    std::vector<Expression> terms;
    for (const auto& term : form) {
        const double coefficient = term.coefficient.value * unitOf(term, isOutermost, scales);
        const auto nice = niceNumbersNear(coefficient, 1e-12 * std::abs(coefficient));
        std::vector factors{number(nice.empty() ? coefficient : nice.front().value())};
        for (const auto& [input, exponent] : term.powers) {
            factors.push_back(power(variable(input), number(exponent.value)));
        }
        for (const auto& [function, inner, exponent] : term.factors) {
            auto base = sumOf(inner, false, scales);
            factors.push_back(power(function ? call(*function, std::move(base)) : std::move(base),
                                    number(exponent.value)));
        }
        terms.push_back(product(std::move(factors)));
    }
    return sum(std::move(terms));
}

/// Tries clearing one denominator out of each pair of brackets, as from x·(1 - y/x) to x - y.
bool rearrangeOnce(Form& form, const ColumnScales& scales)
{
    const auto size = [&](const Form& candidate) {
        return operationCount(sumOf(candidate, true, scales));
    };
    const auto brackets = [](Form& whole) {
        std::vector<std::pair<Term*, Factor*>> found;
        forSums(whole, [&](Form& sum) {
            for (auto& term : sum) {
                for (auto& factor : term.factors) {
                    if (!factor.function) {
                        found.emplace_back(&term, &factor);
                    }
                }
            }
        });
        return found;
    };
    const auto before = size(form);
    const auto places = brackets(form);
    for (std::size_t place = 0; place < places.size(); ++place) {
        for (const auto& inner : places[place].second->inner) {
            for (const auto& power : inner.powers) {
                auto trial = form;
                const auto [term, factor] = brackets(trial)[place];
                pullOut(*term, *factor,
                        Term{{std::pow(scales.inputs[power.input], power.exponent.value), false},
                             {power}});
                if ((!scales.takesWholePowers[power.input] || isWhole(factor->exponent)) &&
                    power.exponent.value < 0 &&
                    size(trial) < before + (isWhole(factor->exponent) ? 1 : 0)) {
                    form = std::move(trial);
                    return true;
                }
            }
        }
    }
    return false;
}

/// The nats for functions that a scientist would not expect.
double oddnessOf(const Form& form, bool isInsideFunction = false)
{
    constexpr double wave = 1.8;
    constexpr double rareFunction = 3;
    constexpr double nestedFunction = 1.8;
    double nats = 0;
    for (const auto& term : form) {
        for (const auto& [function, inner, exponent] : term.factors) {
            const bool isUsual = !function || function == Builtin::Exp || function == Builtin::Log;
            const bool isWave = function == Builtin::Sin || function == Builtin::Cos;
            nats += (isUsual  ? 0
                     : isWave ? wave
                              : rareFunction) +
                    (function && isInsideFunction ? nestedFunction : 0) +
                    oddnessOf(inner, isInsideFunction || function);
        }
    }
    return nats;
}

} // namespace

double unitOf(const Term& term, bool isOutermost, const ColumnScales& scales)
{
    double unit = isOutermost ? scales.target : 1;
    for (const auto& [input, exponent] : term.powers) {
        unit *= std::pow(scales.inputs[input], -exponent.value);
    }
    return unit;
}

Form cleaned(Form form, const ColumnScales& scales)
{
    forSums(form, [&](Form& sum) { cleanSum(sum, scales); });
    return form.empty() ? Form{Term{{0, true}}} : form;
}

Form withLeastPhases(Form form, const std::vector<Builtin>& functions)
{
    constexpr double quarter = std::numbers::pi / 2;
    const bool maySwap = std::ranges::count(functions, Builtin::Sin) != 0 &&
                         std::ranges::count(functions, Builtin::Cos) != 0;
    forSums(form, [&](Form& sum) {
        for (auto& term : sum) {
            for (auto& [function, inner, exponent] : term.factors) {
                const auto phase = std::ranges::find_if(inner, &Term::isConstant);
                if ((function != Builtin::Sin && function != Builtin::Cos) ||
                    phase == inner.end() || !isWhole(exponent)) {
                    continue;
                }
                auto& angle = phase->coefficient.value;
                const double quarters =
                    maySwap ? std::round(angle / quarter) : 2 * std::round(angle / quarter / 2);
                angle -= quarters * quarter;
                // By quarter turns, a wave goes through sin, cos, -sin and -cos.
                const auto turn = std::lround(quarters + (function == Builtin::Cos ? 1 : 0)) & 3;
                function = turn % 2 == 0 ? Builtin::Sin : Builtin::Cos;
                term.coefficient.value *= std::pow(turn < 2 ? 1 : -1, exponent.value);
            }
        }
    });
    return form;
}

double lengthOfExponent(double exponent, Role role, const ColumnScales& scales)
{
    const double size = std::abs(exponent);
    const double written = size == 1                          ? 0
                           : size == 2                        ? 0.9
                           : size == 0.5                      ? 1.2
                           : size == std::round(size)         ? 0.7 * size
                           : 2 * size == std::round(2 * size) ? 1.5 + 0.5 * size
                                                              : 4;
    return size == 0
               ? 0
               : written +
                     (role == Role::InputExponent ? 0.7 + std::log(1.0 + scales.count()) / 2 : 0);
}

double lengthOfCoefficient(double userValue)
{
    if (std::abs(std::abs(userValue) - 1) < 1e-10) {
        return 0; // by far the commonest
    }
    const auto nice = niceNumbersNear(userValue, 1e-10 * std::abs(userValue));
    return nice.empty() ? 0 : (nice.front().cost() - 1) * std::numbers::ln2;
}

double lengthOf(const Form& form, const ColumnScales& scales, double freeCost)
{
    constexpr double perTerm = 1.5;
    constexpr double perFactor = 2.5;
    double length = oddnessOf(form);
    forConstants(form, [&](const Constant& constant, Role role, const Term& term,
                           bool isOutermost) {
        length += role == Role::Coefficient      ? perTerm
                  : role == Role::FactorExponent ? perFactor
                                                 : 0;
        if (role != Role::Coefficient) {
            length += constant.free ? freeCost + lengthOfExponent(1, role, scales)
                                    : lengthOfExponent(constant.value, role, scales);
        } else {
            length += constant.free
                          ? freeCost
                          : lengthOfCoefficient(constant.value * unitOf(term, isOutermost, scales));
        }
    });
    return length;
}

Expression expressionOf(Form form, const ColumnScales& scales)
{
    while (rearrangeOnce(form, scales)) {
    }
    return factored(sumOf(form, true, scales));
}

} // namespace vitrine
