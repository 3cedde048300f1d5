#include "core/table_models/table_kan.h"

#include "core/formula/parser.h"
#include "core/kan/grid.h"
#include "core/kan/reshaping.h"
#include "core/kan_model/commands.h"
#include "core/kan_model/editor.h"
#include "core/kan_model/kan_settings.h"
#include "core/kan_model/network_state.h"
#include "core/run/common_settings.h"
#include "core/table_models/formula_network.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FitMemory, damping, strengths, steps, stalls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeSearch, widths, current, members, mayRefine,
                                   lossBeforeRefining, memory)

namespace {

constexpr int probeRows = 2000;
constexpr int usualIntervals = 5;
constexpr double bend = 12;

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
        if (std::ranges::any_of(m_search.widths, [](int w) { return w < 1 || w > maxWidth; })) {
            throw Error("The widths that it is to try are invalid.");
        }
        if (const auto average = saved->nested("average")) {
            m_average = loadNetwork(*average, widthsWith({}).front(), widthsWith({}).back());
        }
        setHead(TableKan::loadHead(*saved), saved);
        return;
    }
    auto hidden = settings().integers("hidden");
    const auto ends = widthsWith({});
    if (settings().isAuto("hidden") && TableKan::optimiser() == Optimiser::LeastSquares) {
        const int intervals =
            settings().isAuto("grid") ? usualIntervals : settings().integer("grid");
        m_search.plan(ends.front(), ends.back(), source().trainingRows(),
                      intervals + settings().integer("order") + 1, encoding().classifies());
        hidden = {m_search.widths.front()};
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
    auto random = randomFor(setup().seed, Stream::Weights, m_search.current);
    auto network = untrainedNetwork(widthsWith(hidden), resolved, random);
    auto& first = network.layers.front();
    std::ranges::fill(first.coef.values, 0);
    placeGrid(first, source().examples(Part::Train, inputsOf(network.sources), probeRows).features,
              {0, settings().number("grid_evenness")});
    // Later curves start bent, each in its own way; straight ones would leave the nodes all alike.
    for (auto& layer : std::span(network.layers).subspan(1)) {
        for (double& coef : layer.coef.values) {
            coef *= layer.inputs() > 1 ? bend : 0;
        }
    }
    if (first.shape.base == BaseFunction::Zero) {
        std::ranges::generate(first.coef.values, [&] { return 0.2 * randomNormal(random); });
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
    using enum ShapeSearch::Move;
    if (const int before = m_search.membersBefore(); before >= 0 && move != Continue) {
        m_average = m_average ? blended(*m_average, net, 1.0 / (before + 1)) : net;
        net = *m_average;
    }
    if (move == Refine) {
        placeGrids(net, all.features, {2 * net.layers.front().shape.intervals, 1});
    } else if (move == StartNext) {
        m_search.startNext();
        net = untrained({m_search.widths.at(m_search.current)});
    }
    setHead(headOf(std::move(net)));
    return {trainingLoss, move == Stop};
}

void TableKan::finishStretch()
{
    if (m_average && m_search.membersBefore() >= 0) {
        setHead(headOf(*m_average));
    }
    TableModel::finishStretch();
    endSearch();
}

void TableKan::endSearch()
{
    m_search = {.widths = {}, .memory = {.strengths = m_search.memory.strengths}};
    m_average.reset();
}

std::optional<std::string> TableKan::edit(const Command& command, const Progress& progress)
{
    const auto use = command.as<UseFormula>();
    auto edited = use ? EditedNetwork{networkFor(use->formula), "Use the formula"}
                      : editNetwork(*this, setup(), command, progress);
    if (!edited) {
        return std::nullopt;
    }
    setHead(headOf(std::move(edited->network)));
    forgetEarlierStates();
    endSearch();
    return edited->label;
}

KanNetwork TableKan::networkFor(const std::string& formula) const
{
    if (encoding().classifies() || encoding().targets.size() > 1) {
        throw Error("A formula can stand for one target only, which must be a number.");
    }
    const auto features = featureAxes();
    Vocabulary vocabulary{std::vector<std::string>(features.size())};
    std::ranges::transform(features, vocabulary.names.begin(), &Axis::name);
    return networkOf(parseFormula(formula, vocabulary), features, outputAxes().front(),
                     network().layers.front().shape, probe());
}

ModelState TableKan::state(Contents contents) const
{
    auto state = TableModel::state(contents);
    state.structure["search"] = m_search;
    if (m_average) {
        ModelState average;
        storeNetwork(*m_average, average);
        state.nest("average", average);
    }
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
