#include "core/search/form_fit.h"

#include "core/numeric/linear_algebra.h"
#include "core/numeric/statistics.h"
#include "core/search/form_algebra.h"
#include "core/search/plausible_numbers.h"

#include <algorithm>

namespace vitrine {
namespace {

double lossOf(Form& form, const Sample& sample)
{
    return problemOf(form, sample)->cost(freeValues(form));
}

/// Per unit of noise.
std::optional<Matrix> covarianceOf(Matrix curvature)
{
    for (int i = 0; i < curvature.rows; ++i) {
        curvature(i, i) += 1e-13 * curvature(i, i) + 1e-40;
    }
    return inversePositive(curvature);
}

/// Fixing one free constant to a value.
struct Snap {
    int index = 0;
    double value = 0;
    double change = 0; ///< expected, in the description's length
};

bool hasFixedExponents(const Term& term)
{
    return std::ranges::none_of(term.powers, [](const InputPower& p) { return p.exponent.free; });
}

/// The values that a constant might be fixed to, each with the nats that this saves.
std::vector<std::pair<double, double>> targetsFor(const Constant& constant, Role role,
                                                  const Term& term, bool isOutermost, double error,
                                                  const DescriptionLength& lengthOfFit, Stage stage)
{
    const auto& scales = lengthOfFit.scales;
    std::vector<std::pair<double, double>> targets;
    if (role != Role::Coefficient) {
        const double now = lengthOfFit.freeCost + lengthOfExponent(1, role, scales);
        targets.emplace_back(0,
                             now + (role == Role::FactorExponent ? 2 * lengthOfFit.freeCost : 0));
        auto values = stage == Stage::Finishing ? plausibleExponents(constant.value, error)
                                                : std::vector<double>();
        for (int parts = 1; parts <= 4 && stage == Stage::Climbing; ++parts) {
            values.push_back(std::round(constant.value * parts) / parts);
        }
        for (const double value : values) {
            if (value != 0 && std::abs(value) <= 8) {
                targets.emplace_back(value, now - lengthOfExponent(value, role, scales));
            }
        }
        return targets;
    }
    targets.emplace_back(0, lengthOf({term}, scales, lengthOfFit.freeCost));
    // The 1 that v²/c² carries in 1 - v²/c² is structural: it says that v and c share a unit.
    const bool relatesInputs = !isOutermost && term.powers.size() > 1;
    if (hasFixedExponents(term) && (stage == Stage::Finishing || relatesInputs)) {
        const double unit = unitOf(term, isOutermost, scales);
        const auto values =
            stage == Stage::Climbing
                ? std::vector{std::copysign(1.0, constant.value)}
                : plausibleCoefficients(constant.value * unit, error * unit, relatesInputs);
        for (const double value : values) {
            targets.emplace_back(value / unit, lengthOfFit.freeCost - lengthOfCoefficient(value));
        }
    }
    return targets;
}

/// Every snap that the quadratic model of the loss expects to pay, the best first.
std::vector<Snap> promisingSnaps(const FittedForm& fit, const Matrix& covariance,
                                 const DescriptionLength& lengthOfFit, Stage stage)
{
    const double loss = fit.loss + exactLoss;
    std::vector<Snap> snaps;
    int index = 0;
    forConstants(
        fit.form, [&](const Constant& constant, Role role, const Term& term, bool isOutermost) {
            if (!constant.free) {
                return;
            }
            const double variance = covariance(index, index);
            const double error =
                std::sqrt(variance * loss / std::max(1.0, lengthOfFit.rows - covariance.rows));
            for (const auto& [value, saving] :
                 targetsFor(constant, role, term, isOutermost, error, lengthOfFit, stage)) {
                const double rise = std::pow(constant.value - value, 2) / variance;
                if (const double change = lengthOfFit.rows / 2 * std::log1p(rise / loss) - saving;
                    change < 0) {
                    snaps.push_back({index, value, change});
                }
            }
            ++index;
        });
    std::ranges::stable_sort(snaps, {}, &Snap::change);
    return snaps;
}

/// The other constants move as the covariance says that they should (optimal brain surgeon).
Form withSnap(Form form, const Snap& snap, const Matrix& covariance, const Sample& sample)
{
    auto values = freeValues(form);
    const double shift = (snap.value - values[snap.index]) / covariance(snap.index, snap.index);
    int index = 0;
    auto moved = form;
    for (int i = 0; i < covariance.rows; ++i) {
        values[i] += shift * covariance(i, snap.index);
    }
    setFreeValues(moved, values.data());
    for (auto* variant : {&form, &moved}) {
        index = 0;
        forConstants(*variant, [&](Constant& constant, auto&&...) {
            if (constant.free && index++ == snap.index) {
                constant = {snap.value, false};
            }
        });
    }
    return lossOf(moved, sample) < lossOf(form, sample) ? moved : form;
}

} // namespace

FittedForm fitted(Form form, const Sample& sample, int maxSteps, double tolerance,
                  Precision precision)
{
    constexpr double leastSingleLoss = 1e-7;
    LevenbergMarquardt method{freeValues(form), 1e-4, 1e-7};
    int steps = 0;
    const auto descend = [&](Precision with, double leastLoss) {
        const auto problem = problemOf(form, sample, with);
        while (steps++ < maxSteps && method.step(*problem) > tolerance && method.cost > leastLoss) {
        }
    };
    if (precision == Precision::Single) {
        descend(Precision::Single, leastSingleLoss);
        --steps;
    }
    if (precision == Precision::Double || method.cost <= leastSingleLoss) {
        steps = std::min(steps, maxSteps - 1);
        descend(Precision::Double, 1e-30);
    }
    setFreeValues(form, method.parameters.data());
    return {std::move(form), std::isfinite(method.cost) ? method.cost : INFINITY};
}

Form withoutNeedlessFunctions(Form form, const Sample& sample)
{
    using enum Builtin;
    constexpr double nearlyStraight = 0.05;
    forSums(form, [&](Form& sum) {
        for (auto& term : sum) {
            for (auto& [function, inner, exponent] : term.factors) {
                if (!function || function == Exp || function == Log || function == Cos) {
                    continue;
                }
                const auto [low, high] = rangeOf(valuesOf(inner, sample));
                if (function == Abs ? low < 0 && high > 0 : std::max(-low, high) > nearlyStraight) {
                    continue;
                }
                for (auto& part : inner) {
                    part.coefficient.value *= function == Abs && low < 0 ? -1 : 1;
                }
                function.reset();
            }
        }
    });
    return form;
}

double DescriptionLength::operator()(const FittedForm& fit) const
{
    return rows / 2 * std::log(fit.loss + exactLoss) + lengthOf(fit.form, scales, freeCost);
}

FittedForm simplified(FittedForm fit, const Sample& sample, const DescriptionLength& lengthOfFit,
                      Stage stage)
{
    constexpr int mostFailures = 4;
    const bool exact = isExact(fit.loss);
    const auto refit = [&](Form form) {
        return fitted(cleaned(std::move(form), lengthOfFit.scales), sample,
                      exact                       ? 40
                      : stage == Stage::Finishing ? 10
                                                  : 4,
                      exact ? 0.05 : 1 / lengthOfFit.rows,
                      stage == Stage::Climbing ? precisionFor(fit, sample) : Precision::Double);
    };
    for (bool improved = true; improved;) {
        improved = false;
        const auto covariance =
            covarianceOf(problemOf(fit.form, sample)->linearise(freeValues(fit.form)).curvature);
        if (!covariance) {
            break;
        }
        // The ridge that keeps the covariance finite understates it, so an exact fit is given
        // slack.
        const auto snaps =
            promisingSnaps({fit.form, exact ? 1e-12 : fit.loss}, *covariance, lengthOfFit, stage);
        const double length = lengthOfFit(fit);
        for (const auto& snap : std::span(snaps).first(
                 std::min<std::size_t>(snaps.size(), exact ? 40 : mostFailures))) {
            if (auto trial = refit(withSnap(fit.form, snap, *covariance, sample));
                lengthOfFit(trial) < length - 1e-6) {
                fit = std::move(trial);
                improved = true;
                break;
            }
        }
    }
    return fit;
}

} // namespace vitrine
