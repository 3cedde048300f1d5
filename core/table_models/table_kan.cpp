#include "core/table_models/table_kinds.h"

#include "core/base/interruption.h"
#include "core/base/room.h"
#include "core/exports/feature_names.h"
#include "core/exports/formula_network.h"
#include "core/exports/simplified_network.h"
#include "core/formula/parser.h"
#include "core/kan_model/commands.h"
#include "core/kan_model/kan_settings.h"
#include "core/kan_model/network_state.h"
#include "core/run/common_settings.h"
#include "core/table_models/table_model.h"
#include "core/table_reading/recipe.h"

namespace vitrine {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FitMemory, damping, strengths, steps, stalls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeSearch, widths, current, members, mayRefine,
                                   lossBeforeRefining, memory)

namespace {

const std::string firstMoments = "optimiser.first.";
const std::string secondMoments = "optimiser.second.";
const std::string adamSteps = "optimiser.steps";

TableKanOptions kanOptionsFrom(const Settings& settings)
{
    return {settings.isAuto("hidden") ? std::nullopt : std::optional(settings.integers("hidden")),
            settings.isAuto("grid") ? std::nullopt : std::optional(settings.integer("grid")),
            kanFormFrom(settings), kanTrainingFrom(settings)};
}

std::optional<AdamMoments> loadAdam(const Arrays& arrays, const KanNetwork& network)
{
    if (!arrays.contains(adamSteps)) {
        return std::nullopt;
    }
    const auto& counter = arrays.at(adamSteps);
    float steps = 0;
    if (counter.type != ElementType::F32 || counter.bytes.size() != sizeof steps) {
        throw Error(R"(The tensor "{}" is not one float32.)", adamSteps);
    }
    std::memcpy(&steps, counter.bytes.data(), sizeof steps);
    return AdamMoments{withTrainedNumbers(network, arrays, firstMoments),
                       withTrainedNumbers(network, arrays, secondMoments), steps};
}

void storeAdam(const AdamMoments& adam, Arrays& arrays)
{
    storeTrainedNumbers(adam.first, arrays, firstMoments);
    storeTrainedNumbers(adam.second, arrays, secondMoments);
    const auto steps = static_cast<float>(adam.steps);
    arrays[adamSteps] = {
        ElementType::F32, {}, {reinterpret_cast<const char*>(&steps), sizeof steps}};
}

KanTrainerState loadState(const ModelState& saved, const Encoding& encoding)
{
    const auto load = [&](const ModelState& part) {
        return loadNetwork(part, static_cast<int>(encoding.featureInputs().size()),
                           static_cast<int>(encoding.outputAxes().size()));
    };
    KanTrainerState state{load(saved), saved.structure.at("search")};
    if (std::ranges::any_of(state.search.widths, [](int w) { return w < 1 || w > maxWidth; })) {
        throw Error("The widths that it is to try are invalid.");
    }
    if (const auto average = saved.nested("average")) {
        state.average = load(*average);
    }
    if (const auto best = saved.nested("best")) {
        state.best = load(*best);
    }
    state.adam = loadAdam(saved.arrays, state.network);
    return state;
}

class TableKan : public TableModel, public KanModel {
public:
    TableKan(ModelSetup setup, const ModelState* saved) : TableModel(std::move(setup), saved)
    {
        setTrainer(
            std::make_unique<KanTrainer>(
                dataset(), trainingOptions(), kanOptionsFrom(settings()),
                saved != nullptr ? std::optional(loadState(*saved, encoding())) : std::nullopt),
            saved);
    }

    std::int64_t parameterCount() const override { return kan().state().network.parameterCount(); }

    ModelState state(Contents contents) const override
    {
        const auto& [network, search, average, best, adam] = kan().state();
        auto state = TableModel::state(contents);
        const auto nest = [&](const char* name, const KanNetwork& other) {
            ModelState inner;
            storeNetwork(other, inner);
            state.nest(name, inner);
        };
        storeNetwork(network, state);
        state.structure["search"] = search;
        if (average) {
            nest("average", *average);
        }
        if (best && contents == Contents::Everything) {
            nest("best", *best);
        }
        if (adam && contents == Contents::Everything) {
            storeAdam(*adam, state.arrays);
        }
        return state;
    }

    std::vector<std::string> dataNotes() const override
    {
        auto notes = TableModel::dataNotes();
        const auto& training = kan().kanOptions().training;
        if (!training.trainsSplineScales && kan().optimiser() == Optimiser::LeastSquares) {
            notes.emplace_back(
                "The setting train_spline_scale has no effect with optimiser=lm, which "
                "always holds those scales at 1.");
        }
        if (training.penalties.lambda == 0 && training.penalties != Penalties()) {
            notes.emplace_back("The penalties have no effect while the setting lambda is 0.");
        }
        return notes;
    }

    Matrix outputs(const Matrix& features) const override
    {
        stopIfInterrupted();
        return kan().state().network.predict(features);
    }

    std::optional<std::string> edit(const Command& command, const Progress& progress) override
    {
        EditedNetwork edited;
        if (const auto use = command.as<UseFormula>()) {
            edited = {networkFor(use->formula), "Use the formula"};
        } else if (command.as<Simplify>()) {
            edited = simplifiedNetwork(kan(), progress);
        } else if (const auto edit = kanEditIn(command)) {
            edited = editNetwork(
                kan(), *edit, {setup().seed, kan().kanOptions().training.gridEvenness}, progress);
        } else {
            return std::nullopt;
        }
        kan().setNetwork(std::move(edited.network));
        forgetCrossValidation();
        return edited.label;
    }

    KanNetwork network() const override { return kan().network(); }
    int candidate() const override { return kan().candidate(); }
    std::vector<Axis> featureAxes() const override { return kan().featureAxes(); }
    std::vector<Axis> outputAxes() const override { return kan().outputAxes(); }
    bool hasData() const override { return kan().hasData(); }
    Matrix probe() const override { return kan().probe(); }
    std::function<Validation(const KanNetwork&)> validator() const override
    {
        return kan().validator();
    }
    int refit(KanNetwork& network, int steps, const Progress& progress) const override
    {
        return kan().refit(network, steps, progress);
    }

private:
    KanTrainer& kan() const { return static_cast<KanTrainer&>(trainer()); }

    void rereadSettings() override
    {
        TableModel::rereadSettings();
        kan().setTraining(kanTrainingFrom(settings()));
    }

    KanNetwork networkFor(const std::string& formula) const
    {
        if (encoding().classifies() || encoding().targets.size() > 1) {
            throw Error("A formula can stand for one target only, which must be a number.");
        }
        Vocabulary vocabulary{featureNames(encoding())};
        return networkOf(parseFormula(formula, vocabulary), kan());
    }
};

} // namespace

const ModelKind& tableKanKind()
{
    using enum Optimiser;
    static const auto kind = [] {
        auto kan = kanSettings();
        auto& grid = *std::ranges::find(kan, "grid", &SettingSpec::key);
        grid = orAuto(grid);
        return ModelKind{DataKind::Table,
                         joined({trainingSettings(orAuto(hiddenSetting("auto")),
                                                  {Adam, Lbfgs, LeastSquares, Automatic}),
                                 kan, tableSettings()}),
                         makeModel<TableKan>};
    }();
    return kind;
}

} // namespace vitrine
