#include "core/table_models/table_model.h"

#include "core/base/interruption.h"
#include "core/run/stretch.h"

#include <torch/optim/lbfgs.h>

namespace vitrine {
namespace {

constexpr int monitoredRows = 5000;

} // namespace

TableModel::TableModel(ModelSetup setup, const ModelState* saved, int fold)
    : Model(std::move(setup)), m_fold(fold),
      m_source(this->setup(), saved != nullptr ? &saved->structure.at("table") : nullptr, fold)
{
    if (saved == nullptr) {
        return;
    }
    m_isFresh = saved->structure.at("fresh");
    m_crossValidation = saved->structure.at("crossValidation");
    m_best = saved->nested("best");
    m_lowestLoss = saved->structure.value("lowestLoss", 0.0);
}

ModelState TableModel::state(Contents contents) const
{
    ModelState state{{{"table", m_source.describe()},
                      {"fresh", m_isFresh},
                      {"crossValidation", m_crossValidation}},
                     {}};
    m_head->save(state);
    if (contents == Contents::WeightsOnly) {
        return state;
    }
    if (optimiser() == Optimiser::Adam) {
        m_adam->save(state.arrays);
    }
    if (m_best) {
        state.nest("best", *m_best);
        state.structure["lowestLoss"] = m_lowestLoss;
    }
    return state;
}

void TableModel::setHead(std::unique_ptr<Head> head, const ModelState* saved)
{
    m_head = std::move(head);
    m_adam = std::make_unique<Adam>(m_head->parameters(), arraysOf(saved), Adam::Decay{0.9, 0.99});
    m_batches.reset();
}

void TableModel::forgetEarlierStates()
{
    m_best.reset();
    m_crossValidation.clear();
    m_isFresh = false;
}

TableModel::Optimiser TableModel::optimiser() const
{
    return settings().text("optimiser") == "lbfgs" ? Optimiser::Lbfgs : Optimiser::Adam;
}

StepResult TableModel::leastSquaresStep()
{
    throw Error("Only a KAN can be trained by least squares.");
}

std::vector<int> TableModel::usedInputs() const
{
    return allIndices(static_cast<int>(encoding().inputs.size()));
}

const Examples& TableModel::examples(Part part, int most) const
{
    return m_source.examples(part, usedInputs(), most);
}

std::vector<int> TableModel::widthsWith(std::vector<int> hidden) const
{
    hidden.insert(hidden.begin(), static_cast<int>(encoding().featureInputs().size()));
    hidden.push_back(static_cast<int>(encoding().outputAxes().size()));
    return hidden;
}

at::TensorOptions TableModel::options() const
{
    return optionsOn(setup().device, at::kDouble);
}

std::int64_t TableModel::stepsPerEpoch() const
{
    return optimiser() == Optimiser::Adam
               ? Batches(m_source.trainingRows(), settings().integer("batch"), 0).stepsPerEpoch()
               : 1;
}

std::int64_t TableModel::defaultSteps() const
{
    if (!settings().isAuto("steps")) {
        return settings().integer("steps");
    }
    if (optimiser() == Optimiser::Adam) {
        return std::clamp<std::int64_t>(5 * stepsPerEpoch(), 2000, 20'000);
    }
    return optimiser() == Optimiser::Lbfgs ? 50 : 600;
}

std::int64_t TableModel::stepsBetweenScores() const
{
    return optimiser() == Optimiser::Adam ? std::clamp<std::int64_t>(stepsPerEpoch() / 2, 20, 200)
                                          : 1;
}

StepResult TableModel::trainStep(const StepPlace& place)
{
    if (!m_best) {
        keepIfBest();
    }
    const auto result = optimiser() == Optimiser::Adam    ? adamStep(place)
                        : optimiser() == Optimiser::Lbfgs ? lbfgsStep(place.step)
                                                          : leastSquaresStep();
    if ((place.step + 1) % stepsBetweenScores() == 0 && isCandidate()) {
        keepIfBest();
    }
    return result;
}

/// What to minimise, and the loss without its penalty.
std::pair<Tensor, double> TableModel::lossOn(const Examples& batch, std::int64_t step)
{
    stopIfInterrupted();
    const auto onDevice = [&](const Tensor& tensor) { return tensor.to(options()); };
    const auto [out, penalty] =
        m_head->forwardToTrain(onDevice(toTensor(batch.features)), settings(), step);
    const auto targets = onDevice(toTensor(batch.targets));
    const auto errors =
        loss().classifies
            ? at::cross_entropy_loss(out, targets.squeeze(1).to(at::kLong), {}, at::Reduction::None)
            : (out - targets).square().mean(1);
    const auto weights = onDevice(toTensor(loss().weightsAt(toMatrix(out), batch), {-1}));
    const auto mean = errors.dot(weights) / weights.sum();
    return {penalty.defined() ? mean + penalty : mean, mean.item<double>()};
}

StepResult TableModel::adamStep(const StepPlace& place)
{
    const auto& rows = m_source.rows(Part::Train, usedInputs());
    if (!m_batches) {
        m_batches.emplace(rows.size(), settings().integer("batch"), setup().seed);
    }
    std::vector<int> chosen;
    std::ranges::transform(m_batches->rowsAt(place.step), std::back_inserter(chosen),
                           [&](int i) { return rows[i]; });
    std::ranges::sort(chosen);
    const auto [objective, plain] = lossOn(data().examples(Part::Train, chosen), place.step);
    objective.backward();
    m_adam->step(settings().number("lr") * place.rateFactor);
    m_head->afterStep();
    return {plain};
}

/// One step is a short run of the method on every row, so a run has no history of it to save.
StepResult TableModel::lbfgsStep(std::int64_t step)
{
    constexpr int iterations = 30;
    requireMemory(40.0 * m_source.trainingRows() * encoding().featureInputs().size(),
                  "L-BFGS on this table");
    const auto& all = examples(Part::Train);
    const double before = lossOn(all, step).second;
    std::vector<Tensor> parameters;
    for (const auto& [name, parameter] : m_head->parameters()) {
        parameters.push_back(parameter);
    }
    torch::optim::LBFGS method(parameters, torch::optim::LBFGSOptions()
                                               .max_iter(iterations)
                                               .tolerance_grad(1e-14)
                                               .tolerance_change(1e-20)
                                               .line_search_fn("strong_wolfe"));
    method.step([&] {
        method.zero_grad();
        auto objective = lossOn(all, Head::noStep).first;
        objective.backward();
        return objective;
    });
    method.zero_grad();
    const double after = lossOn(all, Head::noStep).second;
    return {after, after == before};
}

double TableModel::validationLoss() const
{
    const auto& held = examples(Part::Validation);
    return loss().mean(outputs(held.features), held);
}

void TableModel::keepIfBest()
{
    // A few validation rows cannot tell close states apart, and then the later one is likelier to
    // be better, since it fits the training rows more closely.
    const double doubt =
        2 / std::sqrt(static_cast<double>(examples(Part::Validation).features.rows));
    const double now = validationLoss();
    if (!m_best || now <= m_lowestLoss * (1 + doubt)) {
        m_lowestLoss = m_best ? std::min(m_lowestLoss, now) : now;
        m_best = ModelState();
        m_head->save(*m_best);
    }
}

void TableModel::finishStretch()
{
    keepIfBest();
    const auto best = std::exchange(m_best, std::nullopt);
    setHead(loadHead(best.value_or(ModelState())));
    constexpr int smallTable = 150;
    const bool crossValidates = m_isFresh && m_fold < 0 && data().table().rows() <= smallTable;
    m_crossValidation = crossValidates ? crossValidate() : Scores();
    m_isFresh = false;
}

/// Each row is predicted by a model that was trained, as this one was, without it.
Scores TableModel::crossValidate() const
{
    Matrix predicted;
    Matrix actual;
    for (int fold = 0; fold < foldCount; ++fold) {
        std::unique_ptr<TableModel> model;
        if (!succeeds([&] { model = untrainedOnFold(fold); }) ||
            model->data().rows(Part::Test).empty() ||
            model->encoding().targets.front().levels != encoding().targets.front().levels) {
            return {};
        }
        for (Stretch stretch{model->defaultSteps()}; stretch.isUnderWay(); ++stretch.done) {
            if (model->trainStep({stretch.done, stretch.rateFactor()}).converged) {
                break;
            }
        }
        model->finishStretch();
        const auto [guesses, truth] =
            model->predictedAndActual(data().table(), model->data().rows(Part::Test));
        predicted.appendRows(guesses);
        actual.appendRows(truth);
    }
    return scoresOf("cross_validated", encoding(), predicted, actual);
}

Matrix TableModel::outputs(const Matrix& features) const
{
    stopIfInterrupted();
    const at::NoGradGuard noGrad;
    return toMatrix(m_head->forward(toTensor(features).to(options())));
}

std::pair<Matrix, Matrix> TableModel::predictedAndActual(const Table& table,
                                                         std::span<const int> rows) const
{
    std::pair<Matrix, Matrix> both;
    forChunks(rows, [&](std::span<const int> chunk) {
        const auto some = examplesOf(table, encoding(), chunk);
        both.first.appendRows(encoding().predictions(outputs(some.features)));
        both.second.appendRows(some.actual);
    });
    return both;
}

Scores TableModel::monitor()
{
    Scores figures{{"validation_loss", validationLoss()}};
    for (const auto& [prefix, part] :
         {std::pair("validation", Part::Validation), {"test", Part::Test}}) {
        const auto& some = examples(part, monitoredRows);
        const auto key = prefix + std::string(encoding().classifies() ? "_accuracy" : "_r2");
        // A wild prediction for one row is a poor score, not divergence.
        const double score = scoresOf(prefix, encoding(),
                                      encoding().predictions(outputs(some.features)), some.actual)
                                 .at(key);
        figures[key] = std::isfinite(score) ? std::max(score, -1.0) : -1;
    }
    return figures;
}

Scores TableModel::scores() const
{
    const auto [predicted, actual] =
        predictedAndActual(data().tableOf(Part::Test), data().rows(Part::Test));
    auto figures = scoresOf("test", encoding(), predicted, actual);
    figures.insert(m_crossValidation.begin(), m_crossValidation.end());
    return figures;
}

Table TableModel::readOther(OtherTable other) const
{
    other.isOwn = other.source == setup().data.source;
    return readTableFor(encoding(), other, settings());
}

Scores TableModel::scoresOn(const DataSpec& other) const
{
    const auto table = readOther({other.source});
    const auto rows = rowsWithTargets(table, encoding());
    const auto [predicted, actual] = predictedAndActual(table, rows);
    auto figures = scoresOf("test", encoding(), predicted, actual);
    if (const auto lacking = table.rows() - std::ssize(rows); lacking > 0) {
        figures["rows_without_target"] = static_cast<double>(lacking);
    }
    return figures;
}

} // namespace vitrine
