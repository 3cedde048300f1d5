#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/curves/fit.h"
#include "core/curves/variable_projection.h"
#include "core/numeric/linear_algebra.h"

#include <algorithm>
#include <numeric>

namespace vitrine {
namespace {

/// Beyond this variance inflation, a constant's variance is rounding error.
constexpr double mostInflation = 1e12;

/// (JᵀWJ)⁻¹ over all the constants, inverted in the form of correlations so that units cannot
/// matter. Adds to `undetermined` the constants for which it means nothing.
Matrix inverseCurvature(const Matrix& curvature, const std::vector<int>& free, int constants,
                        std::vector<int>& undetermined)
{
    const int count = curvature.rows;
    std::vector<double> sizes(count);
    Matrix scaled(count, count);
    for (int i = 0; i < count; ++i) {
        sizes[i] = std::isnormal(curvature(i, i)) ? std::sqrt(curvature(i, i)) : INFINITY;
        for (int j = 0; j < i; ++j) {
            scaled(i, j) = scaled(j, i) =
                std::isfinite(sizes[i] + sizes[j]) ? curvature(i, j) / sizes[i] / sizes[j] : 0;
        }
        scaled(i, i) = 1 + 1e-14;
    }
    const auto inverse = inversePositive(scaled);
    // A constant that moves with one that is undetermined is no better known, whatever its
    // variance.
    const auto movesWithALooseOne = [](const Matrix& covariance, int i) {
        return std::ranges::any_of(allIndices(covariance.rows), [&](int j) {
            return covariance(j, j) > mostInflation &&
                   std::pow(covariance(i, j), 2) > 0.25 * covariance(i, i) * covariance(j, j);
        });
    };
    Matrix whole(constants, constants);
    for (int i = 0; i < count; ++i) {
        if (!inverse || std::isinf(sizes[i]) || movesWithALooseOne(*inverse, i)) {
            undetermined.push_back(free[i]);
        }
        for (int j = 0; j < count && inverse; ++j) {
            whole(free[i], free[j]) = (*inverse)(i, j) / sizes[i] / sizes[j];
        }
    }
    return whole;
}

/// A threshold could be anywhere between the two rows beside it.
void addThresholdVariances(Fit& fit, const Measurements& data)
{
    for (const auto& [k, variable] : thresholdsIn(fit.formula.expression())) {
        const double value = fit.formula.constants[k].value;
        Interval gap{-INFINITY, INFINITY};
        for (const double x : data.x.column(variable)) {
            gap = x < value ? Interval{std::max(gap.low, x), gap.high}
                            : Interval{gap.low, std::min(gap.high, x)};
        }
        if (std::isfinite(gap.span()) && std::erase(fit.undetermined, k) != 0) {
            fit.covariance(k, k) = gap.span() * gap.span() / 12;
        }
    }
}

std::string problemWith(const Fit& fit)
{
    const auto labelsOf = [&](const std::vector<int>& chosen) {
        std::vector<std::string> labels(chosen.size());
        std::ranges::transform(chosen, labels.begin(),
                               [&](int k) { return fit.formula.constants[k].label(); });
        return fmt::to_string(fmt::join(labels, ", "));
    };
    if (!fit.converged) {
        return "The fit did not converge. The formula may not suit these rows, or may need "
               "starting "
               "values or bounds.";
    }
    if (fit.undetermined.size() == 1) {
        return fmt::format("These rows do not determine {}. Fix it, or leave it out.",
                           labelsOf(fit.undetermined));
    }
    if (!fit.undetermined.empty()) {
        return fmt::format("These rows cannot separate {}: other values of them fit as well. Fix "
                           "one, or leave it out.",
                           labelsOf(fit.undetermined));
    }
    if (fit.degreesOfFreedom() < 1) {
        return "There are no more rows than constants, so nothing shows how sure they are.";
    }
    auto bounded = fit.formula.freeConstants();
    std::erase_if(bounded, [&](int k) {
        const auto& constant = fit.formula.constants[k];
        return constant.value != constant.bounds.low && constant.value != constant.bounds.high;
    });
    return bounded.empty()
               ? ""
               : fmt::format("A bound holds {}, so the intervals are rough.", labelsOf(bounded));
}

double weightedError(std::span<const double> values, const Measurements& data,
                     std::span<const double> weights)
{
    double total = 0;
    for (int r = 0; r < data.rows(); ++r) {
        total += weights[r] * std::pow(values[r] - data.y[r], 2);
    }
    return total;
}

void roundConstants(Expression& node, int digits)
{
    const auto round = [&](double value) {
        return parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value);
    };
    node.value = node.is(Expression::Kind::Constant) ? round(node.value) : node.value;
    for (auto& operand : node.operands) {
        roundConstants(operand, digits);
    }
}

} // namespace

int Fit::degreesOfFreedom() const
{
    return rows - static_cast<int>(formula.freeConstants().size());
}

double Fit::residualDeviation() const
{
    return degreesOfFreedom() > 0 ? std::sqrt(weightedRss / degreesOfFreedom()) : NAN;
}

double Fit::standardError(int constant) const
{
    const bool isKnown = converged && degreesOfFreedom() > 0 &&
                         !formula.constants[constant].fixed &&
                         std::ranges::count(undetermined, constant) == 0;
    return isKnown ? std::sqrt(covariance(constant, constant)) : NAN;
}

Interval Fit::interval(int constant, double level) const
{
    const double value = formula.constants[constant].value;
    const double reach = studentQuantile(level, degreesOfFreedom()) * standardError(constant);
    return {value - reach, value + reach};
}

double Fit::correlation(int first, int second) const
{
    return covariance(first, second) / standardError(first) / standardError(second);
}

Fit assessed(Formula formula, const Measurements& data, const Weighting& weighting, bool converged)
{
    Fit fit{std::move(formula), weighting, data.rows(), converged};
    const auto values = evaluate(fit.formula.expression(), data.x);
    const auto weights = weighting.weights(data, values);
    const auto free = fit.formula.freeConstants();
    const double n = data.rows();
    fit.rss = n * meanSquaredError(values, data.y);
    fit.weightedRss = weightedError(values, data, weights);
    fit.r2 = 1 - fit.rss / std::max(1e-300, n * std::pow(deviation(data.y), 2));
    // The noise's variance is a parameter too (Burnham and Anderson 2002).
    const double k = static_cast<double>(free.size()) + 1;
    const double logWeights = std::transform_reduce(
        weights.begin(), weights.end(), 0.0, std::plus(), [](double w) { return std::log(w); });
    fit.aicc = n > k + 1 ? n * std::log(fit.weightedRss / n + 1e-300) - logWeights +
                               2 * k * n / (n - k - 1)
                         : NAN;

    VariableProjection problem(fit.formula, data, weights);
    fit.covariance =
        inverseCurvature(problem.curvatureAt(fit.formula.values(), free), free,
                         static_cast<int>(fit.formula.constants.size()), fit.undetermined);
    const double variance = fit.weightedRss / std::max(1, fit.degreesOfFreedom());
    std::ranges::for_each(fit.covariance.values, [=](double& entry) { entry *= variance; });
    addThresholdVariances(fit, data);
    fit.problem = problemWith(fit);
    return fit;
}

Bands bandsAt(const Fit& fit, const Matrix& x, double level)
{
    const auto expression = fit.formula.expression();
    Bands bands{evaluate(expression, x), {}, {}};
    Tape tape(expression, x);
    Matrix slopes(fit.covariance.rows, x.rows);
    tape.values(fit.formula.values());
    tape.slopes(slopes);
    const auto spread = product(fit.covariance, slopes);
    const double t = fit.converged ? studentQuantile(level, fit.degreesOfFreedom()) : NAN;
    for (int r = 0; r < x.rows; ++r) {
        double variance = 0;
        for (int k = 0; k < slopes.rows; ++k) {
            variance += slopes(k, r) * spread(k, r);
        }
        const double noise = fit.weighting.byErrors ? NAN
                                                    : std::pow(fit.residualDeviation(), 2) *
                                                          fit.weighting.varianceAt(bands.values[r]);
        bands.confidence.push_back(t * std::sqrt(std::max(0.0, variance)));
        bands.prediction.push_back(t * std::sqrt(std::max(0.0, variance) + noise));
    }
    return bands;
}

int digitsToKeep(const Fit& fit, const Measurements& data)
{
    constexpr int mostDigits = 12;
    const auto whole = fit.formula.withNumbers();
    const auto values = evaluate(whole, data.x);
    const auto weights = fit.weighting.weights(data, values);
    // An exact fit is kept to a part in ten million.
    const double allowed = 1.02 * weightedError(values, data, weights) +
                           1e-14 * weightedError(std::vector<double>(values.size()), data, weights);
    int digits = 3;
    for (; digits < mostDigits; ++digits) {
        auto shown = whole;
        roundConstants(shown, digits);
        if (weightedError(evaluate(shown, data.x), data, weights) <= allowed) {
            break;
        }
    }
    return digits;
}

} // namespace vitrine
