#include "core/table_kan/trainer.h"

#include "core/base/interruption.h"
#include "core/base/stretch.h"

namespace vitrine {

Trainer::Trainer(Dataset data, const TrainingOptions& options)
    : m_data(std::move(data)), m_options(options)
{
}

std::vector<int> Trainer::widthsWith(std::vector<int> hidden) const
{
    hidden.insert(hidden.begin(), static_cast<int>(encoding().featureInputs().size()));
    hidden.push_back(static_cast<int>(encoding().outputAxes().size()));
    return hidden;
}

std::int64_t Trainer::stepsPerEpoch() const
{
    return optimiser() == Optimiser::Adam
               ? Batches(m_data.trainingRows(), m_options.batch, 0).stepsPerEpoch()
               : 1;
}

std::int64_t Trainer::defaultSteps() const
{
    if (m_options.steps) {
        return *m_options.steps;
    }
    if (optimiser() == Optimiser::Adam) {
        return std::clamp<std::int64_t>(5 * stepsPerEpoch(), 2000, 20'000);
    }
    return optimiser() == Optimiser::Lbfgs ? 50 : 600;
}

std::int64_t Trainer::stepsBetweenScores() const
{
    return optimiser() == Optimiser::Adam ? std::clamp<std::int64_t>(stepsPerEpoch() / 2, 20, 200)
                                          : 1;
}

Observations Trainer::batchAt(std::int64_t index)
{
    const auto& all = m_data.all(Part::Train);
    if (!m_batches) {
        m_batches.emplace(all.rows(), m_options.batch, m_options.seed);
    }
    return all.withRows(m_batches->rowsAt(index));
}

TrainingStep Trainer::step(std::int64_t index, double rateFactor)
{
    stopIfInterrupted();
    if (!m_lowestLoss) {
        keepIfBest();
    }
    const auto result = takeStep(index, rateFactor);
    if ((index + 1) % stepsBetweenScores() == 0 && isCandidate()) {
        keepIfBest();
    }
    return result;
}

void Trainer::finishStretch()
{
    keepIfBest();
    returnToBest();
    m_lowestLoss.reset();
}

void Trainer::train(std::int64_t steps)
{
    Stretch stretch{steps};
    while (stretch.isUnderWay() && !step(stretch.done, stretch.rateFactor()).converged) {
        ++stretch.done;
    }
    finishStretch();
}

double Trainer::validationLoss() const
{
    const auto& held = m_data.all(Part::Validation);
    return loss().mean(outputsFor(held.inputs), held);
}

void Trainer::keepIfBest()
{
    // A few validation rows cannot tell close states apart, and then the later one is likelier to
    // be better, since it fits the training rows more closely.
    const double doubt = 2 / std::sqrt(m_data.all(Part::Validation).rows());
    const double now = validationLoss();
    if (!m_lowestLoss || now <= *m_lowestLoss * (1 + doubt)) {
        m_lowestLoss = std::min(m_lowestLoss.value_or(now), now);
        keepAsBest();
    }
}

Matrix Trainer::outputsFor(const Matrix& inputs) const
{
    Matrix outputs;
    forChunks(allIndices(inputs.rows), [&](std::span<const int> rows) {
        stopIfInterrupted();
        outputs.appendRows(outputsForFew(inputs.withRows(rows)));
    });
    return outputs;
}

Scores Trainer::scoresOn(const Observations& rows, const std::string& prefix) const
{
    return scoresOf(prefix, encoding(), encoding().predictions(outputsFor(rows.inputs)),
                    rows.actual);
}

Scores Trainer::monitor() const
{
    constexpr int monitoredRows = 5000;
    Scores figures{{"validation_loss", validationLoss()}};
    for (const auto& [prefix, rows] : {std::pair("validation", &m_data.all(Part::Validation)),
                                       {"test", &m_data.all(Part::Test)}}) {
        if (rows->rows() > 0) {
            const auto key = prefix + std::string(encoding().classifies() ? "_accuracy" : "_r2");
            // A wild prediction for one row is a poor score, not divergence.
            const double score = scoresOn(rows->first(monitoredRows), prefix).at(key);
            figures[key] = std::isfinite(score) ? std::max(score, -1.0) : -1;
        }
    }
    return figures;
}

Scores Trainer::crossValidate(std::vector<Dataset> folds, std::int64_t steps) const
{
    const bool comparable = std::ranges::all_of(folds, [&](const Dataset& fold) {
        return fold.all(Part::Test).rows() > 0 &&
               fold.encoding().targets.front().levels == encoding().targets.front().levels;
    });
    if (!comparable) {
        return {};
    }
    Matrix predicted;
    Matrix actual;
    for (auto& fold : folds) {
        const auto model = untrainedOn(std::move(fold));
        model->train(steps);
        const auto& test = model->data().all(Part::Test);
        predicted.appendRows(model->encoding().predictions(model->outputsFor(test.inputs)));
        actual.appendRows(test.actual);
    }
    return scoresOf("cross_validated", encoding(), predicted, actual);
}

} // namespace vitrine
