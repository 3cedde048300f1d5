#include "core/tabular/table_kan.h"

#include "core/kan/editor.h"
#include "core/kan/grid.h"
#include "core/kan/kan_settings.h"
#include "core/kan/network_state.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FitMemory, damping, strengths, steps, stalls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeSearch, widthsLeft, mayRefine, lossBeforeRefining, memory)

namespace {

constexpr int probeRows = 2000;
constexpr int usualIntervals = 5;

double knob(const char* name, double usual)
{
    const char* v = std::getenv(name);
    return v ? std::atof(v) : usual;
}

bool hasSymbolicEdges(const KanNetwork& network)
{
    return std::ranges::any_of(network.layers,
                               [](const KanLayer& layer) { return !layer.symbolic.empty(); });
}

} // namespace

TableKan::TableKan(ModelSetup setup, const ModelState* saved, int fold)
    : TableModel(std::move(setup), saved, fold)
{
    if (saved != nullptr) {
        m_search = saved->structure.at("search");
        setHead(TableKan::loadHead(*saved), saved);
        return;
    }
    auto hidden = settings().integers("hidden");
    const auto ends = widthsWith({});
    if (settings().isAuto("hidden") && TableKan::optimiser() == Optimiser::LeastSquares) {
        const int intervals =
            settings().isAuto("grid") ? usualIntervals : settings().integer("grid");
        m_search.widthsLeft =
            widthsToTry(ends.front(), ends.back(), source().trainingRows(),
                        intervals + settings().integer("order") + 1, encoding().classifies());
        hidden = {m_search.widthsLeft.front()};
        m_search.widthsLeft.erase(m_search.widthsLeft.begin());
    } else if (settings().isAuto("hidden")) {
        hidden = {std::max(source().trainingRows() > 3000 ? 16 : 8, ends.back())};
    }
    m_search.mayRefine = settings().isAuto("grid") && !encoding().classifies();
    setHead(headOf(untrained(hidden)));
}

KanNetwork TableKan::untrained(const std::vector<int>& hidden) const
{
    auto resolved = settings();
    if (resolved.isAuto("grid")) {
        resolved.set("grid",
                     std::to_string(std::clamp(source().trainingRows() / 8, 1, usualIntervals)));
    }
    requireRoomFor(widthsWith(hidden), resolved.integer("grid") + resolved.integer("order") + 3,
                   settings().integer("batch"));
    auto random =
        randomFor(setup().seed, Stream::Weights, std::reduce(hidden.begin(), hidden.end()));
    auto network = untrainedNetwork(widthsWith(hidden), resolved, random);
    auto& first = network.layers.front();
    std::ranges::fill(first.coef.values, 0);
    placeGrid(first, source().examples(Part::Train, inputsOf(network.sources), probeRows).features,
              {0, settings().number("grid_evenness")});
    // Later curves start bent, each in its own way; straight ones would leave the nodes all alike.
    for (auto& layer : std::span(network.layers).subspan(1)) {
        for (double& coef : layer.coef.values) {
            coef *= layer.inputs() > 1 ? knob("K_BEND", 5) : 0;
        }
    }
    if (first.shape.base == BaseFunction::Zero) {
        std::ranges::generate(first.coef.values,
                              [&] { return std::normal_distribution(0.0, 0.2)(random); });
    }
    return network;
}

std::unique_ptr<Head> TableKan::headOf(KanNetwork network) const
{
    return std::make_unique<KanHead>(std::move(network), options(), KanHead::Features::Fixed);
}

std::unique_ptr<Head> TableKan::loadHead(const ModelState& saved) const
{
    const auto ends = widthsWith({});
    return headOf(loadNetwork(saved, ends.front(), ends.back()));
}

std::unique_ptr<TableModel> TableKan::untrainedOnFold(int fold) const
{
    return std::make_unique<TableKan>(setup(), nullptr, fold);
}

TableModel::Optimiser TableKan::optimiser() const
{
    if (const auto chosen = settings().choice<Optimiser>("optimiser");
        chosen != Optimiser::Automatic) {
        return chosen;
    }
    const auto widths =
        widthsWith(settings().isAuto("hidden") ? std::vector{3} : settings().integers("hidden"));
    const double perEdge =
        settings().integer("order") + 1 +
        (settings().isAuto("grid") ? usualIntervals : settings().integer("grid"));
    const double parameters =
        perEdge * std::inner_product(widths.begin() + 1, widths.end(), widths.begin(), 0.0);
    const double observations = 1.0 * source().trainingRows() * widths.back();
    const bool small = observations <= 8000 && parameters <= 1200;
    return small || (observations <= 60'000 && parameters <= 170) ? Optimiser::LeastSquares
                                                                  : Optimiser::Adam;
}

std::vector<int> TableKan::inputsOf(const std::vector<int>& features) const
{
    const auto owners = encoding().featureInputs();
    std::vector<int> inputs(features.size());
    std::ranges::transform(features, inputs.begin(), [&](int feature) { return owners[feature]; });
    inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
    return inputs;
}

std::vector<int> TableKan::usedInputs() const
{
    return inputsOf(static_cast<const KanHead&>(head()).sources());
}

Examples TableKan::fittingExamples(const KanNetwork& network, int mostRows) const
{
    const auto inputs = inputsOf(network.sources);
    auto rows = hasSymbolicEdges(network) ? data().completeRows(Part::Train, inputs)
                                          : data().usableRows(Part::Train, inputs);
    if (rows.size() < 3) {
        throw Error(
            "Only {} training rows have all of the network's inputs, which is too few to fit "
            "a formula. Prune the inputs that have many gaps.",
            rows.size());
    }
    rows.resize(std::min<std::size_t>(rows.size(), mostRows));
    return data().examples(Part::Train, rows);
}

StepResult TableKan::leastSquaresStep()
{
    auto net = network();
    const auto complete =
        hasSymbolicEdges(net) ? std::optional(fittingExamples(net, maxRows)) : std::nullopt;
    const auto& all = complete ? *complete : examples(Part::Train);
    const double trainingLoss =
        improveByLeastSquares(net, m_search.memory, all, loss(), settings());
    const auto& held = examples(Part::Validation);
    const auto move = m_search.next(loss().mean(net.predict(held.features), held),
                                    net.layers.front().shape.intervals, all.features.rows);
    if (move.kind == ShapeSearch::Move::Refine) {
        placeGrids(net, all.features, {move.size, 1});
    }
    setHead(
        headOf(move.kind == ShapeSearch::Move::Widen ? untrained({move.size}) : std::move(net)));
    return {trainingLoss, move.kind == ShapeSearch::Move::Stop};
}

void TableKan::finishStretch()
{
    TableModel::finishStretch();
    m_search = {{}, false, 0, {.strengths = m_search.memory.strengths}};
}

std::optional<std::string> TableKan::edit(const Command& command, const Progress& progress)
{
    auto edited = editNetwork(*this, setup(), command, progress);
    if (!edited) {
        return std::nullopt;
    }
    setHead(headOf(std::move(edited->network)));
    forgetEarlierStates();
    m_search = {{}, false, 0, {.strengths = m_search.memory.strengths}};
    return edited->label;
}

ModelState TableKan::state(Contents contents) const
{
    auto state = TableModel::state(contents);
    state.structure["search"] = m_search;
    return state;
}

Matrix TableKan::probe() const
{
    return examples(Part::Train, probeRows).features;
}

std::function<Validation(const KanNetwork&)> TableKan::validator() const
{
    return [held = examples(Part::Validation),
            judge = loss()](const KanNetwork& network) -> Validation {
        const auto outputs = network.predict(held.features);
        if (judge.classifies) {
            const std::vector<int> labels(held.targets.values.begin(), held.targets.values.end());
            return {Validation::Measure::Accuracy,
                    1.0 * countCorrect(outputs, labels) / outputs.rows};
        }
        // The targets have variance 1 on the model's scale.
        return {Validation::Measure::RSquared, 1 - judge.mean(outputs, held)};
    };
}

int TableKan::refit(KanNetwork& network, int steps, const Progress& progress) const
{
    const auto parameters = static_cast<double>(network.parameterCount());
    if (parameters > maxLeastSquaresParameters) {
        return 0;
    }
    const double affordableRows = 2e9 / (parameters * parameters * network.layers.back().nodes());
    const auto some =
        fittingExamples(network, static_cast<int>(std::clamp(affordableRows, 2000.0, 50'000.0)));
    FitMemory memory{.strengths = m_search.memory.strengths};
    while (memory.steps < steps && !memory.hasConverged()) {
        progress.report("Refitting", 1.0 * memory.steps / steps);
        improveByLeastSquares(network, memory, some, loss(), settings());
    }
    return some.features.rows;
}

} // namespace vitrine
