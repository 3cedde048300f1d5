#include "core/discovery/form_fit.h"

#include "core/discovery/form_algebra.h"
#include "core/formula/nice_number.h"
#include "core/numeric/linear_algebra.h"

#include <algorithm>
#include <numeric>

namespace vitrine {
namespace {

class FormProblem : public LeastSquaresProblem {
public:
    FormProblem(Form& form, const Sample& sample) : m_form(form), m_sample(sample) {}

    double cost(std::span<const double> values) override
    {
        setFreeValues(m_form, values.data());
        return lossOf(m_form, m_sample);
    }

    NormalEquations linearise(std::span<const double> values) override
    {
        setFreeValues(m_form, values.data());
        return linearised(m_form, m_sample);
    }

private:
    Form& m_form;
    const Sample& m_sample;
};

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
                                                  const Term& term, bool isOutermost, double reach,
                                                  const Judge& judge, bool coefficientsToo)
{
    const auto& units = judge.units;
    std::vector<std::pair<double, double>> targets;
    if (role != Role::Coefficient) {
        const double now = judge.freeCost + lengthOfExponent(1, role, units);
        targets.emplace_back(0, now + (role == Role::FactorExponent ? 2 * judge.freeCost : 0));
        for (const double parts : {1, 2, 3, 4}) {
            if (const double value = std::round(constant.value * parts) / parts;
                value != 0 && std::abs(value) <= 8) {
                targets.emplace_back(value, now - lengthOfExponent(value, role, units));
            }
        }
        return targets;
    }
    targets.emplace_back(0, lengthOf({term}, units, judge.freeCost));
    if (coefficientsToo && hasFixedExponents(term)) {
        const double unit = unitOf(term, isOutermost, units);
        for (const auto& nice : niceNumbersNear(
                 constant.value * unit, std::min(reach, 0.3 * std::abs(constant.value)) * unit)) {
            targets.emplace_back(nice.value() / unit,
                                 judge.freeCost - lengthOfCoefficient(nice.value()));
        }
    }
    return targets;
}

/// Every snap that the quadratic model of the loss expects to pay, the best first.
std::vector<Snap> promisingSnaps(const Fitted& fit, const Matrix& covariance, const Judge& judge,
                                 bool coefficientsToo)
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
            const double reach =
                std::sqrt(variance * loss * std::expm1(2 * judge.freeCost / judge.rows));
            for (const auto& [value, saving] :
                 targetsFor(constant, role, term, isOutermost, reach, judge, coefficientsToo)) {
                const double rise = std::pow(constant.value - value, 2) / variance;
                if (const double change = judge.rows / 2 * std::log1p(rise / loss) - saving;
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

Fitted fitted(Form form, const Sample& sample, int maxSteps, double tolerance)
{
    LevenbergMarquardt method{freeValues(form), 1e-4, 1e-7};
    FormProblem problem(form, sample);
    for (int step = 0; step < maxSteps && method.step(problem) > tolerance && method.cost > 1e-30;
         ++step) {
    }
    setFreeValues(form, method.parameters.data());
    return {std::move(form), std::isfinite(method.cost) ? method.cost : INFINITY};
}

double Judge::operator()(const Fitted& fit) const
{
    return rows / 2 * std::log(fit.loss + exactLoss) + lengthOf(fit.form, units, freeCost);
}

std::optional<Matrix> covarianceOf(Matrix curvature)
{
    for (int i = 0; i < curvature.rows; ++i) {
        curvature(i, i) += 1e-13 * curvature(i, i) + 1e-40;
    }
    return inversePositive(curvature);
}

Fitted simplified(Fitted fit, const Sample& sample, const Judge& judge, bool coefficientsToo)
{
    constexpr int mostFailures = 4;
    const bool exact = fit.loss < 1e4 * exactLoss;
    const auto refit = [&](Form form) {
        return fitted(cleaned(std::move(form), judge.units), sample,
                      exact             ? 40
                      : coefficientsToo ? 10
                                        : 4,
                      exact ? 0.05 : 1 / judge.rows);
    };
    for (bool improved = true; improved;) {
        improved = false;
        const auto covariance = covarianceOf(linearised(fit.form, sample).curvature);
        if (!covariance) {
            break;
        }
        // The ridge that keeps the covariance finite understates it, so an exact fit is given
        // slack.
        const auto snaps = promisingSnaps({fit.form, exact ? 1e-12 : fit.loss}, *covariance, judge,
                                          coefficientsToo);
        const double length = judge(fit);
        for (const auto& snap : std::span(snaps).first(
                 std::min<std::size_t>(snaps.size(), exact ? 40 : mostFailures))) {
            if (auto trial = refit(withSnap(fit.form, snap, *covariance, sample));
                judge(trial) < length - 1e-6) {
                fit = std::move(trial);
                improved = true;
                break;
            }
        }
    }
    return fit;
}

double standardError(const Matrix& covariance, std::span<const double> slopes, double squaredError,
                     int rows)
{
    double variance = 0;
    for (int i = 0; i < covariance.rows; ++i) {
        variance +=
            slopes[i] * std::inner_product(slopes.begin(), slopes.end(), covariance.row(i), 0.0);
    }
    return std::sqrt(std::max(0.0, variance) * squaredError / std::max(1, rows - covariance.rows));
}

} // namespace vitrine
