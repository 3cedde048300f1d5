#include "core/table_kan/kan_trainer.h"

#include "core/base/room.h"
#include "core/kan/grid.h"
#include "core/kan/reshaping.h"

namespace vitrine {
namespace {

constexpr int probeRows = 2000;
constexpr int usualIntervals = 5;
constexpr double bend = 12;

std::vector<int> inputsOf(const KanNetwork& network, const Encoding& encoding)
{
    const auto owners = encoding.featureInputs();
    auto inputs = network.sources;
    std::ranges::for_each(inputs, [&](int& source) { source = owners[source]; });
    inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
    return inputs;
}

Pass passOver(const KanNetwork& network, const Encoding& encoding, const Matrix& inputs)
{
    return {network, InputReader(network, encoding, InputReader::Levels::LookedUp).read(inputs)};
}

/// For a first layer that has no splines yet. An input that is looked up spans 0 to 1.
void placeFirstKnots(KanLayer& layer, const NetworkInputs& inputs, double evenness)
{
    auto part = rearranged(layer, inputs.evaluated, allIndices(layer.sums()), layer.arity);
    placeGrid(part, inputs.x, {0, evenness});
    layer.knots = KanLayer(layer.shape, layer.inputs(), {}, {0, 1}).knots;
    for (int k = 0; k < part.inputs(); ++k) {
        std::copy_n(part.knots.row(k), part.knots.columns, layer.knots.row(inputs.evaluated[k]));
    }
}

} // namespace

KanTrainer::KanTrainer(Dataset data, const TrainingOptions& options, TableKanOptions kanOptions,
                       std::optional<KanTrainerState> saved)
    : Trainer(std::move(data), options), m_kan(std::move(kanOptions))
{
    if (saved) {
        m_state = std::move(*saved);
        return;
    }
    const auto ends = widthsWith({});
    const int rows = this->data().trainingRows();
    auto& search = m_state.search;
    auto hidden = m_kan.hidden.value_or(std::vector{std::max(rows > 3000 ? 16 : 8, ends.back())});
    if (!m_kan.hidden && KanTrainer::optimiser() == Optimiser::LeastSquares) {
        search.plan(ends.front(), ends.back(), rows,
                    m_kan.intervals.value_or(usualIntervals) + m_kan.form.spline.order + 1,
                    encoding().classifies());
        hidden = {search.widths.front()};
    }
    search.mayRefine = !m_kan.intervals && !encoding().classifies();
    m_state.network = untrained(hidden);
}

std::unique_ptr<Trainer> KanTrainer::untrainedOn(Dataset data) const
{
    return std::make_unique<KanTrainer>(std::move(data), options(), m_kan);
}

KanNetwork KanTrainer::untrained(const std::vector<int>& hidden) const
{
    auto [shape, products, range] = m_kan.form;
    shape.intervals =
        m_kan.intervals.value_or(std::clamp(data().trainingRows() / 8, 1, usualIntervals));
    requireRoomFor(widthsWith(hidden), shape.bases() + 3, options().batch);
    auto random = randomFor(options().seed, Stream::Weights, m_state.search.current);
    auto network = randomNetwork(widthsWith(hidden), products, shape, range, random);
    auto& first = network.layers.front();
    std::ranges::fill(first.coef.values, 0);
    const InputReader reader(network, encoding(),
                             KanTrainer::optimiser() == Optimiser::LeastSquares
                                 ? InputReader::Levels::Evaluated
                                 : InputReader::Levels::LookedUpIfMany);
    const auto& rows = data().all(Part::Train);
    placeFirstKnots(first, reader.read(rows.first(probeRows).inputs), m_kan.training.gridEvenness);
    // Later curves start bent, each in its own way; straight ones would leave the nodes all alike.
    for (auto& layer : std::span(network.layers).subspan(1)) {
        for (double& coef : layer.coef.values) {
            coef *= layer.inputs() > 1 ? bend : 0;
        }
    }
    if (shape.base == BaseFunction::Zero) {
        std::ranges::generate(first.coef.values, [&] { return 0.2 * randomNormal(random); });
    }
    return network;
}

Optimiser KanTrainer::optimiser() const
{
    if (options().optimiser != Optimiser::Automatic) {
        return options().optimiser;
    }
    const TrainingOptions usual;
    if (options().rate != usual.rate || options().batch != usual.batch ||
        !m_kan.training.trainsSplineScales) {
        return Optimiser::Adam;
    }
    const auto widths = widthsWith(m_kan.hidden.value_or(std::vector{3}));
    const double perEdge = m_kan.form.spline.order + 1 + m_kan.intervals.value_or(usualIntervals);
    const double parameters =
        perEdge * std::inner_product(widths.begin() + 1, widths.end(), widths.begin(), 0.0);
    const double observations = 1.0 * data().trainingRows() * widths.back();
    const bool small = observations <= 8000 && parameters <= 1200;
    return small || (observations <= 60'000 && parameters <= 170) ? Optimiser::LeastSquares
                                                                  : Optimiser::Adam;
}

Matrix KanTrainer::outputsForFew(const Matrix& inputs) const
{
    return passOver(m_state.network, encoding(), inputs).outputs();
}

TrainingStep KanTrainer::takeStep(std::int64_t index, double rateFactor)
{
    const auto method = optimiser();
    if (method != Optimiser::LeastSquares && !m_state.search.widths.empty()) {
        endSearch();
    }
    const auto batch = method == Optimiser::Adam ? batchAt(index) : Observations();
    const auto& rows = method == Optimiser::Adam ? batch : data().all(Part::Train);
    if (m_kan.training.updatesGridsAt(index)) {
        updateGrids(rows);
    }
    if (method == Optimiser::LeastSquares) {
        restartOptimiser();
        return leastSquaresStep();
    }
    auto& network = m_state.network;
    if (!m_descent) {
        m_descent.emplace(network, encoding(), m_kan.training);
    }
    if (method == Optimiser::Lbfgs) {
        m_state.adam.reset();
        return m_descent->lbfgsStep(network, rows, loss());
    }
    if (!m_state.adam) {
        m_state.adam = {zeroedLike(network), zeroedLike(network)};
    }
    return m_descent->adamStep(network, *m_state.adam, rows, loss(), options().rate * rateFactor);
}

/// The table never moves, so the first layer's grids need no updates.
void KanTrainer::updateGrids(const Observations& rows)
{
    auto& network = m_state.network;
    for (int l = 1; l < network.depth(); ++l) {
        const auto x = passOver(network, encoding(), rows.inputs).inputsOf(l);
        placeGrid(network.layers[l], x, {0, m_kan.training.gridEvenness});
    }
}

TrainingStep KanTrainer::leastSquaresStep()
{
    auto& [network, search, average, best, adam] = m_state;
    const auto all = fittingExamples(network, data().trainingRows());
    const double trainingLoss =
        improveByLeastSquares(network, search.memory, all, loss(), m_kan.training);
    const int intervals = network.layers.front().shape.intervals;
    const auto move = search.next(validationLoss(), intervals, all.features.rows);
    using enum ShapeSearch::Move;
    if (const int before = search.membersBefore(); before >= 0 && move != Continue) {
        average = average ? blended(*average, network, 1.0 / (before + 1)) : network;
        network = *average;
    }
    if (move == Refine) {
        placeGrids(network, all.features, {2 * intervals, 1});
    } else if (move == StartNext) {
        search.startNext();
        network = untrained({search.widths.at(search.current)});
    }
    return {trainingLoss, move == Stop};
}

void KanTrainer::endSearch()
{
    auto& search = m_state.search;
    if (m_state.average && search.membersBefore() >= 0) {
        m_state.network = std::move(*m_state.average);
        restartOptimiser();
    }
    search = {.widths = {}, .memory = {.strengths = search.memory.strengths}};
    m_state.average.reset();
}

void KanTrainer::restartOptimiser()
{
    m_state.adam.reset();
    m_descent.reset();
}

void KanTrainer::finishStretch()
{
    endSearch();
    Trainer::finishStretch();
}

void KanTrainer::returnToBest()
{
    setNetwork(std::move(m_state.best.value()));
}

void KanTrainer::setNetwork(KanNetwork network)
{
    endSearch();
    restartOptimiser();
    m_state.network = std::move(network);
    m_state.best.reset();
    setLowestLoss(std::nullopt);
}

void KanTrainer::setTraining(const KanTraining& training)
{
    m_kan.training = training;
    m_descent.reset();
}

Examples KanTrainer::fittingExamples(const KanNetwork& network, int mostRows) const
{
    const auto inputs = inputsOf(network, encoding());
    const bool isFormula = std::ranges::any_of(
        network.layers, [](const KanLayer& layer) { return !layer.symbolic.empty(); });
    const auto rows = isFormula ? data().all(Part::Train).complete(inputs).first(mostRows)
                                : data().all(Part::Train).first(mostRows);
    if (isFormula && rows.rows() < 3) {
        throw Error(
            "Only {} training rows have all of the network's inputs, which is too few to fit "
            "a formula. Prune the inputs that have many gaps.",
            rows.rows());
    }
    return rows.examples(encoding());
}

bool KanTrainer::hasData() const
{
    return succeeds([this] { data().all(Part::Train); });
}

Matrix KanTrainer::probe() const
{
    return encoding().features(data().all(Part::Train).first(probeRows).inputs);
}

std::function<Validation(const KanNetwork&)> KanTrainer::validator() const
{
    return [held = data().all(Part::Validation), coding = encoding(),
            judge = loss()](const KanNetwork& network) -> Validation {
        const auto outputs = passOver(network, coding, held.inputs).outputs();
        if (judge.classifies) {
            const std::vector<int> labels(held.targets.values.begin(), held.targets.values.end());
            return {Validation::Measure::Accuracy,
                    1.0 * countCorrect(outputs, labels) / outputs.rows};
        }
        // The targets have variance 1 on the model's scale.
        return {Validation::Measure::RSquared, 1 - judge.mean(outputs, held)};
    };
}

int KanTrainer::refit(KanNetwork& network, int steps, const Progress& progress) const
{
    const auto parameters = static_cast<double>(network.parameterCount());
    if (parameters > maxLeastSquaresParameters) {
        return 0;
    }
    const double affordableRows = 2e9 / (parameters * parameters * network.layers.back().nodes());
    const auto some =
        fittingExamples(network, static_cast<int>(std::clamp(affordableRows, 2000.0, 50'000.0)));
    FitMemory memory{.strengths = m_state.search.memory.strengths};
    while (memory.steps < steps && !memory.hasConverged()) {
        progress.report("Refitting", 1.0 * memory.steps / steps);
        improveByLeastSquares(network, memory, some, loss(), m_kan.training);
    }
    return some.features.rows;
}

} // namespace vitrine
