#include "core/features/losses.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace vitrine {
namespace {

std::vector<double> rowErrors(const Matrix& outputs, const Matrix& targets, bool classifies)
{
    std::vector<double> errors(outputs.rows);
    const auto probabilities = classifies ? softmaxRows(outputs) : Matrix();
    for (int r = 0; r < outputs.rows; ++r) {
        if (classifies) {
            const int label = static_cast<int>(targets(r, 0));
            errors[r] = -2 * std::log(1e-300 + (label >= 0 ? probabilities(r, label) : 1));
        }
        for (int k = 0; k < outputs.columns && !classifies; ++k) {
            errors[r] += (outputs(r, k) - targets(r, k)) * (outputs(r, k) - targets(r, k));
        }
    }
    return errors;
}

/// A gap is filled with a usual value, which makes its row noisier if that input matters. So rows
/// that lack the same inputs are weighted by their variance, if it is clearly above complete rows'.
void discountGaps(std::vector<double>& weights, std::span<const double> errors,
                  std::span<const std::uint64_t> patterns)
{
    constexpr double clearlyAbove = 4;
    // A model could fit fewer than this share so closely that all other rows would seem noisy.
    constexpr double leastCompleteShare = 0.4;
    struct Group {
        double error = 0;
        double rows = 0;
    };
    std::map<std::uint64_t, Group> groups;
    for (std::size_t r = 0; r < patterns.size(); ++r) {
        auto& group = groups[patterns[r]];
        group.error += weights[r] * errors[r];
        ++group.rows;
    }
    const auto complete = groups[0];
    if (complete.rows < leastCompleteShare * static_cast<double>(patterns.size())) {
        return;
    }
    const double allowed = clearlyAbove * complete.error / complete.rows;
    for (std::size_t r = 0; r < patterns.size(); ++r) {
        const auto& group = groups[patterns[r]];
        if (const double variance = group.error / group.rows; variance > allowed) {
            weights[r] *= allowed / variance;
        }
    }
}

} // namespace

Matrix softmaxRows(Matrix logits)
{
    for (int r = 0; r < logits.rows; ++r) {
        const std::span row(logits.row(r), logits.columns);
        const double top = std::ranges::max(row);
        double total = 0;
        for (double& value : row) {
            total += value = std::exp(value - top);
        }
        std::ranges::for_each(row, [=](double& value) { value /= total; });
    }
    return logits;
}

double Loss::total(const Matrix& outputs, const Matrix& targets,
                   std::span<const double> weights) const
{
    const auto errors = rowErrors(outputs, targets, classifies);
    return std::inner_product(errors.begin(), errors.end(), weights.begin(), 0.0);
}

double Loss::totalOverMean(std::span<const double> weights, int outputs) const
{
    return std::reduce(weights.begin(), weights.end()) * (classifies ? 2 : outputs);
}

Matrix Loss::slopesOfMean(const Matrix& outputs, const Matrix& targets,
                          std::span<const double> weights) const
{
    auto slopes = classifies ? softmaxRows(outputs) : outputs;
    const double scale = 2 / totalOverMean(weights, outputs.columns);
    for (int r = 0; r < slopes.rows; ++r) {
        for (int k = 0; k < slopes.columns; ++k) {
            const double wanted = classifies ? (targets(r, 0) == k ? 1 : 0) : targets(r, k);
            slopes(r, k) = scale * weights[r] * (slopes(r, k) - wanted);
        }
    }
    return slopes;
}

double Loss::mean(const Matrix& outputs, const Responses& responses) const
{
    const auto weights = weightsAt(outputs, responses);
    return total(outputs, responses.targets, weights) / totalOverMean(weights, outputs.columns);
}

std::vector<double> Loss::weightsAt(const Matrix& outputs, const Responses& responses) const
{
    auto weights = responses.weights;
    const auto& gaps = responses.gapPatterns;
    if (!classifies && std::ranges::count(gaps, 0) != std::ssize(gaps)) {
        discountGaps(weights, rowErrors(outputs, responses.targets, false), gaps);
    }
    if (robust && !classifies) {
        auto errors = rowErrors(outputs, responses.targets, false);
        std::ranges::transform(errors, weights, errors.begin(), std::multiplies());
        const auto trust = cauchyWeights(errors);
        std::ranges::transform(weights, trust, weights.begin(), std::multiplies());
    }
    return weights;
}

Scores scoresOf(const std::string& prefix, const Encoding& encoding, const Matrix& predicted,
                const Matrix& actual)
{
    if (actual.rows == 0) {
        return {};
    }
    if (encoding.classifies()) {
        return {
            {prefix + "_accuracy",
             std::transform_reduce(actual.values.begin(), actual.values.end(),
                                   predicted.values.begin(), 0.0, std::plus(), std::equal_to()) /
                 actual.rows}};
    }
    Scores scores;
    double pooled = 0;
    for (int k = 0; k < actual.columns; ++k) {
        const auto truth = actual.column(k);
        const double error = meanSquaredError(predicted.column(k), truth);
        // Rows that are all alike, as a single one is, are judged against the training rows'
        // spread.
        const double spread =
            rangeOf(truth).span() > 0 ? deviation(truth) : encoding.targets[k].range.span() / 3;
        const double r2 = 1 - error / std::max(spread * spread, 1e-300);
        pooled += error / actual.columns;
        scores[prefix + "_r2"] += r2 / actual.columns;
        if (actual.columns > 1) {
            scores[fmt::format("{}_r2_{}", prefix, encoding.targets[k].name())] = r2;
            scores[fmt::format("{}_rmse_{}", prefix, encoding.targets[k].name())] =
                std::sqrt(error);
        }
    }
    scores[prefix + "_rmse"] = std::sqrt(pooled);
    return scores;
}

} // namespace vitrine
