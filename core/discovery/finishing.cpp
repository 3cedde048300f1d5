#include "core/discovery/finishing.h"

#include "core/discovery/form_algebra.h"
#include "core/formula/notation.h"
#include "core/formula/tidy.h"

#include <fmt/format.h>

#include <numbers>

namespace vitrine {
namespace {

/// Rewrites -sin(π - x) as sin(x), and the like, so that one function has one spelling.
void straightenSigns(Term& term, Factor& factor)
{
    using enum Builtin;
    const auto is = [&](auto... functions) { return ((factor.function == functions) || ...); };
    const double power = factor.exponent.value;
    if (!is(Sin, Cos, Tanh, Arctan, Arcsin, Abs) || factor.exponent.free ||
        power != std::round(power)) {
        return;
    }
    double sign = 1;
    for (auto& inner : factor.inner) {
        if (auto& phase = inner.coefficient.value; is(Sin, Cos) && inner.isConstant()) {
            const double halfTurns = std::round(phase / std::numbers::pi);
            phase -= halfTurns * std::numbers::pi;
            sign *= std::pow(-1, halfTurns);
        }
    }
    if (std::ranges::all_of(factor.inner, [](const Term& t) {
            return t.isConstant() || t.coefficient.value < 0;
        })) {
        std::ranges::for_each(factor.inner, [](Term& t) { t.coefficient.value *= -1; });
        sign *= is(Cos, Abs) ? 1 : -1;
    }
    term.coefficient.value *= std::pow(sign, power);
}

/// Every constant, in the user's units.
std::vector<double> shownValues(const Form& form, const Units& units)
{
    std::vector<double> values;
    forConstants(
        form, [&](const Constant& constant, Role role, const Term& term, bool isOutermost) {
            values.push_back(constant.value *
                             (role == Role::Coefficient ? unitOf(term, isOutermost, units) : 1));
        });
    return values;
}

/// By the delta method, since a coefficient's units depend on its term's exponents.
double standardErrorOf(int place, const Fitted& fit, const Sample& sample, const Units& units)
{
    const auto covariance = covarianceOf(linearised(fit.form, sample).curvature);
    if (!covariance) {
        return INFINITY;
    }
    const auto values = freeValues(fit.form);
    const double shown = shownValues(fit.form, units)[place];
    std::vector<double> slopes;
    for (std::size_t i = 0; i < values.size(); ++i) {
        auto nudged = values;
        auto form = fit.form;
        const double step = 1e-6 * (std::abs(values[i]) + 1e-6);
        nudged[i] += step;
        setFreeValues(form, nudged.data());
        slopes.push_back((shownValues(form, units)[place] - shown) / step);
    }
    return standardError(*covariance, slopes, fit.loss, sample.rows);
}

std::vector<std::string> constantNames(const Form& form, const Evidence& evidence)
{
    const auto names = quotedNames(evidence.variables());
    std::vector<std::string> all;
    std::map<const Term*, std::pair<int, int>> seen;
    forConstants(form, [&](const Constant&, Role role, const Term& term, bool) {
        auto& [powers, factors] = seen[&term];
        if (role == Role::InputExponent) {
            all.push_back("exponent of " + names[term.powers[powers++].input]);
        } else if (role == Role::FactorExponent) {
            const auto& function = term.factors[factors++].function;
            all.push_back(fmt::format("exponent of {}(…)", function ? nameOf(*function) : ""));
        } else {
            const auto rest =
                splitCoefficient(
                    expressionOf({Term{{1, false}, term.powers, term.factors}}, evidence.units()))
                    .second;
            all.push_back(term.isConstant()
                              ? "constant"
                              : "factor of " + printed(rest, Language::Text, names, 3));
        }
    });
    return all;
}

} // namespace

Fitted finished(const Form& form, const Evidence& evidence, const Sample& allRows)
{
    // A coefficient that was snapped for other exponents has to earn its place again.
    auto loose = form;
    for (auto& term : loose) {
        term.coefficient.free = true;
    }
    forSums(loose, [](Form& sum) {
        for (auto& term : sum) {
            std::ranges::for_each(term.factors,
                                  [&](Factor& factor) { straightenSigns(term, factor); });
        }
    });
    auto fit = fitted(cleaned(std::move(loose), evidence.units()), allRows, 30, 1e-6);
    const Judge judge{evidence.units(), 1.0 * allRows.rows, evidence.freeCost(fit.loss)};
    // A poor fit is so loose that some neat number is always near, and it would mean nothing.
    const bool snapsCoefficients = fit.loss < 0.1;
    fit = simplified(std::move(fit), allRows, judge, snapsCoefficients);
    return fitted(std::move(fit.form), allRows, 10, 1e-9);
}

std::optional<Candidate> candidateOf(const Fitted& fit, const Evidence& evidence)
{
    const auto& units = evidence.units();
    Candidate candidate{expressionOf(fit.form, units)};
    if (fit.loss < 1e4 * exactLoss) {
        const auto& x = evidence.training().x;
        candidate.expression =
            factored(tidied(candidate.expression, x.withRows(allIndices(std::min(x.rows, 64)))));
    }
    candidate.complexity = complexityOf(candidate.expression);
    const bool defined = evidence.judge(
        candidate,
        [&](const Evidence::Rows& rows) { return evaluate(candidate.expression, rows.x); },
        [&](double freeCost) { return lengthOf(fit.form, units, freeCost); });
    return defined ? std::optional(candidate) : std::nullopt;
}

std::vector<ConstantReport> constantsOf(const Fitted& fit, const Evidence& evidence,
                                        const Sample& allRows)
{
    const auto& units = evidence.units();
    const auto values = shownValues(fit.form, units);
    const auto names = constantNames(fit.form, evidence);
    std::vector<ConstantReport> reports;
    for (int place = 0; place < std::ssize(values); ++place) {
        auto loose = fit;
        bool snapped = false;
        bool structural = false;
        int index = 0;
        forConstants(loose.form, [&](Constant& constant, Role role, const Term& term,
                                     bool isOutermost) {
            if (index++ == place) {
                snapped = !std::exchange(constant.free, true);
                structural = snapped && role != Role::InputExponent &&
                             std::abs(std::abs(values[place]) - 1) < 1e-9 &&
                             (role == Role::FactorExponent || (!isOutermost && term.isConstant()));
            }
            // A snapped coefficient only makes sense with the exponents that it was snapped for.
            constant.free = constant.free || (role == Role::Coefficient && isOutermost);
        });
        // An exponent of a negative base cannot be anything but whole.
        forSums(loose.form, [&](const Form& sum) {
            for (const auto& term : sum) {
                structural |= std::ranges::any_of(term.powers, [&](auto& p) {
                    return p.exponent.free && units.isSigned[p.input];
                });
            }
        });
        if (structural) {
            continue;
        }
        loose = snapped ? fitted(loose.form, allRows, 8, 1e-6) : fit;
        if (std::isfinite(loose.loss)) {
            reports.push_back(
                {names[place], values[place], standardErrorOf(place, loose, allRows, units),
                 snapped ? std::optional(shownValues(loose.form, units)[place]) : std::nullopt});
        }
    }
    return reports;
}

} // namespace vitrine
