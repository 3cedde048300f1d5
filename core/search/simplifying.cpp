#include "core/search/simplifying.h"

#include "core/formula/tidy.h"
#include "core/search/form_fit.h"
#include "core/search/plausible_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// In nats: for choosing which constant goes, and for writing an exponent other than 1.
constexpr double lengthOfRemoval = 0.5;
constexpr double lengthOfLosingItsName = 1;
constexpr double lengthOfNeatExponent = 1.5;

bool isExponent(const Expression& node, int k)
{
    return (node.is(Kind::Power) && node.operands[1].is(Kind::Constant) &&
            node.operands[1].index == k) ||
           std::ranges::any_of(node.operands,
                               [&](const auto& operand) { return isExponent(operand, k); });
}

bool isPhase(const Expression& node, int k)
{
    const auto isIt = [&](const Expression& term) {
        return term.is(Kind::Constant) && term.index == k;
    };
    return ((node.is(Builtin::Sin) || node.is(Builtin::Cos)) && node.operands[0].is(Kind::Sum) &&
            std::ranges::any_of(node.operands[0].operands, isIt)) ||
           std::ranges::any_of(node.operands,
                               [&](const auto& operand) { return isPhase(operand, k); });
}

/// cos(π/2 - u) is sin(u).
Expression withoutQuarterTurns(const Expression& outline)
{
    return transformed(outline, [](const Expression& node) {
        return node.is(Builtin::Sin) || node.is(Builtin::Cos) ? normalised(node) : node;
    });
}

bool hasOnlyFiniteNumbers(const Expression& node)
{
    return std::isfinite(node.value) && std::ranges::all_of(node.operands, hasOnlyFiniteNumbers);
}

std::vector<double> valuesToTry(const Fit& fit, int k, double loss)
{
    constexpr double clearlyNotZero = 7;
    const double value = fit.formula.constants[k].value;
    // Few rows pin the noise poorly, so their errors are widened as Student's t is at three sigma.
    const double widening = studentQuantile(0.9973, std::max(4, fit.degreesOfFreedom())) / 3;
    const double error = isExact(loss) ? 1e-9 * std::abs(value) : fit.standardError(k);
    if (constexpr double quarter = std::numbers::pi / 2;
        fit.formula.name.empty() && isPhase(fit.formula.outline, k)) {
        return {quarter * std::round(value / quarter)};
    }
    auto values = isExponent(fit.formula.outline, k) ? plausibleExponents(value, widening * error)
                  : isExact(loss)                    ? plausibleCoefficients(value, error)
                                                     : std::vector<double>();
    if (isExact(loss) || fit.degreesOfFreedom() < 10 ||
        !(std::abs(value) > clearlyNotZero * error)) {
        values.push_back(0);
    }
    return values;
}

void loseName(Finalist& finalist)
{
    finalist.structureLength += finalist.formula.name.empty() ? 0 : lengthOfLosingItsName;
    finalist.formula.name.clear();
}

Finalist withConstantSet(Finalist finalist, int k, double value)
{
    auto& formula = finalist.formula;
    const bool turns = isPhase(formula.outline, k);
    const bool isBaseline =
        std::ranges::count(partsOf(formula.outline, Kind::Sum), constant(k)) != 0;
    formula = withReplaced(formula, k, number(value));
    if (turns) {
        formula.outline = withoutQuarterTurns(formula.outline);
    }
    finalist.structureLength +=
        value == 0 || value == 1 || turns ? lengthOfRemoval : lengthOfNeatExponent;
    // A curve that has lost more than its baseline or phase is no longer the one of that name.
    if (value == 0 && !turns && !isBaseline) {
        loseName(finalist);
    }
    return finalist;
}

/// Each lacks one factor of a term, which a part that was added later may have made idle.
std::vector<Finalist> withoutOneFactor(const Finalist& finalist)
{
    std::vector<Finalist> versions;
    const auto terms = partsOf(finalist.formula.outline, Kind::Sum);
    for (std::size_t t = 0; t < terms.size(); ++t) {
        const auto factors = partsOf(terms[t], Kind::Product);
        const auto varies = [](const Expression& factor) { return !factor.variables().empty(); };
        for (int f = 0; f < std::ssize(factors); ++f) {
            auto others = factors;
            others.erase(others.begin() + f);
            if (!varies(factors[f]) || std::ranges::none_of(others, varies)) {
                continue;
            }
            auto changed = terms;
            changed[t] = product(std::move(others));
            auto& version = versions.emplace_back(finalist);
            version.formula.outline = sum(std::move(changed));
            version.formula = withoutUnusedConstants(std::move(version.formula));
            version.structureLength -= lengthOfRemoval;
            loseName(version);
        }
    }
    return versions;
}

} // namespace

Finalist withoutNeedlessParts(Finalist finalist, const Ranking& ranking)
{
    const auto& data = ranking.data();
    while (true) {
        const auto fit = assessed(finalist.formula, data, ranking.weighting());
        auto trials = withoutOneFactor(finalist);
        for (const int k : fit.formula.outline.constants()) {
            for (const double value : fit.formula.constants[k].fixed
                                          ? std::vector<double>()
                                          : valuesToTry(fit, k, finalist.loss)) {
                trials.push_back(withConstantSet(finalist, k, value));
            }
        }
        auto best = finalist;
        for (auto& trial : trials) {
            if (!trial.formula.outline.variables().empty() &&
                hasOnlyFiniteNumbers(trial.formula.outline)) {
                trial.formula = refitted(std::move(trial.formula), data, ranking.weighting(), 1e-5);
                trial = ranking.ranked(std::move(trial));
                best = trial.length < best.length ? trial : best;
            }
        }
        if (best.length == finalist.length) {
            return finalist;
        }
        finalist = std::move(best);
    }
}

std::vector<SnappedNumber> snappedNumbersIn(const Fit& fit, const Measurements& data)
{
    std::vector<SnappedNumber> found;
    const auto names = quotedNames(symbolsOf(fit.formula, data.variables));
    const auto terms = partsOf(fit.formula.outline, Kind::Sum);
    const int extra = static_cast<int>(fit.formula.constants.size());
    const auto tryFreeing = [&](std::size_t t, const Expression& factor, SnappedNumber snapped) {
        auto freed = terms;
        freed[t] = product({freed[t], factor});
        auto formula = fit.formula;
        formula.outline = sum(freed);
        formula.constants.push_back({"?", snapped.value});
        const auto loose =
            assessed(refitted(formula, data, fit.weighting, 1e-5), data, fit.weighting);
        snapped.freeValue = loose.formula.constants[extra].value;
        snapped.standardError = loose.standardError(extra);
        if (std::isfinite(snapped.standardError)) {
            found.push_back(std::move(snapped));
        }
    };
    for (std::size_t t = 0; t < terms.size(); ++t) {
        const auto [coefficient, rest] = splitCoefficient(terms[t]);
        const auto factors = partsOf(rest, Kind::Product);
        if (std::ranges::none_of(factors,
                                 [](const auto& factor) { return factor.is(Kind::Constant); })) {
            const Formula part{{}, rest, fit.formula.constants};
            const auto name = rest.is(1.0)
                                  ? "constant"
                                  : "factor of " + printed(part.notationWithNames(data.x.columns),
                                                           Language::Text, names);
            tryFreeing(t, affine(1 / coefficient, constant(extra)), {name, coefficient});
        }
        for (const auto& factor : factors) {
            const auto [base, exponent] = splitExponent(factor);
            if (base.is(Kind::Variable) && std::ranges::min(data.x.column(base.index)) > 0) {
                tryFreeing(t, power(base, affine(1, constant(extra), -exponent)),
                           {"exponent of " + names[base.index], exponent});
            }
        }
    }
    return found;
}

} // namespace vitrine
