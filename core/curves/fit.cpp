#include "core/curves/fit.h"

#include "core/base/compute.h"
#include "core/base/text.h"
#include "core/curves/multi_start.h"

namespace vitrine {
namespace {

using Point = VariableProjection::Point;

/// The mirror image of a fit is often as good, as with a width that is squared.
Point withFewerNegatives(Point best, VariableProjection& problem, const Formula& formula)
{
    for (const int k : problem.nonlinear()) {
        if (auto values = best.values;
            values[k] < 0 && formula.constants[k].bounds.contains(-values[k])) {
            values[k] = -values[k];
            const auto mirrored = problem.descended(std::move(values), 20, 1e-7);
            best = isBetter(mirrored, best) ? mirrored : best;
        }
    }
    return best;
}

Point globalMinimum(const Formula& formula, const Measurements& all, const Weighting& weighting,
                    const Progress& progress)
{
    constexpr int rowsToSearchOn = 500;
    constexpr int batches = 8;
    const auto data = all.sampled(rowsToSearchOn);
    const auto weights = weighting.weights(data, data.y);
    const Landmarks landmarks(data, data.y);
    std::vector<Point> found(batches);
    parallelEach(batches, [&](int batch) {
        if (!progress.stop.stop_requested()) {
            auto random = randomFor(0, Stream::Weights, batch);
            found[batch] = bestOfManyStarts(formula, data, weights, landmarks, {200, 16}, random);
        }
    });
    progress.report("Fitting", 0.9);
    Point best = found.front();
    for (const auto& point : found) {
        best = isBetter(point, best) ? point : best;
    }
    if (std::ranges::any_of(formula.values(), [](double v) { return !std::isnan(v); })) {
        return best; // the user's signs stand
    }
    VariableProjection problem(formula, data, weights);
    return withFewerNegatives(std::move(best), problem, formula);
}

/// With each constant's levels as one: a quicker problem, whose answer is a start for the real one.
std::vector<double> pooledStart(const Formula& formula, const Measurements& data,
                                const Weighting& weighting, const Progress& progress)
{
    auto pooled = formula;
    for (std::size_t k = 0; k < pooled.constants.size(); ++k) {
        auto& constant = pooled.constants[k];
        const bool isLater = k > 0 && constant.name == pooled.constants[k - 1].name;
        constant.indicator = number(isLater ? 0 : 1);
        constant.fixed = constant.fixed || isLater;
    }
    auto values = globalMinimum(pooled, data, weighting, progress).values;
    for (std::size_t k = 1; k < values.size(); ++k) {
        values[k] = pooled.constants[k].indicator.is(0.0) ? values[k - 1] : values[k];
    }
    return values;
}

void requireFittable(const Formula& formula, const Measurements& data, const Weighting& weighting)
{
    const auto free = formula.freeConstants().size();
    if (data.rows() < std::max<int>(1, free)) {
        throw Error("Fitting {} takes at least as many complete rows, and there are {}.",
                    counted(free, "constant"), data.rows());
    }
    for (const auto& constant : formula.constants) {
        const auto [low, high] = constant.bounds;
        if (constant.fixed && std::isnan(constant.value)) {
            throw Error("The constant {} is fixed, so it needs a value.", constant.name);
        }
        if (!(low <= high) || constant.value < low || constant.value > high) {
            throw Error("The constant {} must start within its bounds, {} to {}.", constant.name,
                        low, high);
        }
    }
    if (weighting.knee == 0 && std::ranges::count(data.y, 0.0) != 0) {
        throw Error("{} is 0 on some rows, so its errors cannot be relative.", data.target);
    }
    if (weighting.byErrors && (data.errors.empty() || std::ranges::min(data.errors) <= 0)) {
        throw Error("To weigh the rows by their errors, name a column of positive errors.");
    }
}

} // namespace

Formula refitted(Formula formula, const Measurements& data, const Weighting& weighting,
                 double tolerance, bool* converged)
{
    // Iteratively reweighted least squares.
    const int passes = !weighting.dependsOnTheFit() ? 1 : tolerance < 1e-6 ? 30 : 2;
    const int steps = tolerance < 1e-6 ? 1000 : 30;
    for (int pass = 0; pass < passes; ++pass) {
        const auto before = formula.values();
        VariableProjection problem(formula, data,
                                   weighting.weights(data, evaluate(formula.expression(), data.x)));
        const auto best = problem.descended(before, steps, tolerance);
        if (converged != nullptr) {
            *converged = problem.hasConverged() && std::isfinite(best.cost);
        }
        if (!std::isfinite(best.cost)) {
            break;
        }
        formula.setValues(best.values);
        if (std::ranges::equal(before, best.values, [](double a, double b) {
                return std::abs(a - b) <= 1e-9 * std::abs(a);
            })) {
            break;
        }
    }
    return formula;
}

Fit fitFormula(const Formula& formula, const Measurements& data, const Weighting& weighting,
               const Progress& progress)
{
    requireFittable(formula, data, weighting);
    std::vector<std::vector<double>> starts{
        globalMinimum(formula, data, weighting, progress).values};
    if (std::ranges::any_of(formula.constants, [](const auto& c) { return !c.level.empty(); })) {
        starts.push_back(pooledStart(formula, data, weighting, progress));
    }
    std::optional<Fit> best;
    for (const auto& start : starts) {
        auto started = formula;
        started.setValues(start);
        bool converged = false;
        started = refitted(std::move(started), data, weighting, 1e-14, &converged);
        auto fit = assessed(withUsualPhases(std::move(started)), data, weighting, converged);
        if (std::isfinite(fit.rss) && (!best || fit.weightedRss < best->weightedRss * (1 - 1e-6))) {
            best = std::move(fit);
        }
    }
    if (!best) {
        throw Error("That formula is undefined on some of the rows, whatever its constants.");
    }
    return std::move(*best);
}

std::vector<double> crossValidated(const Fit& fit, const Measurements& data)
{
    const int folds = std::min(data.rows(), 10);
    const auto order = shuffledIndices(data.rows(), randomFor(0, Stream::Split));
    std::vector<double> predicted(data.rows());
    for (int fold = 0; fold < folds; ++fold) {
        std::vector<int> held;
        std::vector<int> rest;
        for (int i = 0; i < data.rows(); ++i) {
            (i % folds == fold ? held : rest).push_back(order[i]);
        }
        const auto expression =
            refitted(fit.formula, data.withRows(rest), fit.weighting, 1e-5).expression();
        for (const int row : held) {
            predicted[row] = evaluate(expression, data.x.row(row)).value;
        }
    }
    return predicted;
}

} // namespace vitrine
