#include "core/table_models/table_model.h"

#include "core/base/name_table.h"
#include "core/run/common_settings.h"

namespace vitrine {
namespace {

const NameTable<Optimiser> optimiserNames{{Optimiser::Adam, "adam"},
                                          {Optimiser::Lbfgs, "lbfgs"},
                                          {Optimiser::LeastSquares, "lm"},
                                          {Optimiser::Automatic, "auto"}};

} // namespace

SettingSpecs trainingSettings(SettingSpec hidden, const std::vector<Optimiser>& optimisers)
{
    std::vector<std::string> names(optimisers.size());
    std::ranges::transform(optimisers, names.begin(),
                           [](Optimiser one) { return optimiserNames.nameOf(one); });
    auto rate = learningRateSetting("0.01");
    rate.traits |= SettingSpec::Rare;
    return {
        std::move(hidden),
        {"optimiser", "Optimiser",
         "Adam takes small steps on batches. L-BFGS and lm (Levenberg-Marquardt) use every row, "
         "and reach far higher precision on small tables. Only Adam has a learning rate and a "
         "batch size, so changing either makes auto choose it.",
         SettingSpec::Type::Choice, "auto", 0, 0, SettingSpec::Live, names},
        orAuto(stepsSetting("auto")),
        {"robust", "Robust loss", "Lets rows that lie far off the fit count for little.",
         SettingSpec::Type::Flag, "false", 0, 0, SettingSpec::Live},
        rate,
        batchSetting("256"),
    };
}

TableModel::TableModel(ModelSetup setup, const ModelState* saved)
    : Model(std::move(setup)),
      m_source(this->setup(), saved != nullptr ? &saved->structure.at("table") : nullptr)
{
    if (saved != nullptr) {
        m_isFresh = saved->structure.at("fresh");
        m_crossValidation = saved->structure.at("crossValidation");
    }
}

ModelState TableModel::state(Contents contents) const
{
    ModelState state{{{"table", m_source.describe()},
                      {"fresh", m_isFresh},
                      {"crossValidation", m_crossValidation}},
                     {}};
    if (const auto lowest = m_trainer->lowestLoss(); lowest && contents == Contents::Everything) {
        state.structure["lowestLoss"] = *lowest;
    }
    return state;
}

void TableModel::setTrainer(std::unique_ptr<Trainer> trainer, const ModelState* saved)
{
    m_trainer = std::move(trainer);
    if (saved != nullptr && saved->structure.contains("best")) {
        m_trainer->setLowestLoss(saved->structure.at("lowestLoss").get<double>());
    }
}

Dataset TableModel::dataset() const
{
    return {encoding(), m_source.trainingRows(), [this] { return data().parts(); }};
}

TrainingOptions TableModel::trainingOptions() const
{
    const auto& given = settings();
    return {.optimiser = optimiserNames.at(given.text("optimiser")),
            .steps = given.isAuto("steps") ? std::nullopt : std::optional(given.integer("steps")),
            .robust = given.flag("robust"),
            .rate = given.number("lr"),
            .batch = given.integer("batch"),
            .seed = setup().seed};
}

std::vector<std::string> TableModel::dataNotes() const
{
    auto notes = data().notes();
    const auto& options = m_trainer->options();
    const TrainingOptions usual;
    for (const auto& [key, isSet] :
         {std::pair("lr", options.rate != usual.rate), {"batch", options.batch != usual.batch}}) {
        if (isSet && m_trainer->optimiser() != Optimiser::Adam) {
            notes.push_back(fmt::format("The setting {} has no effect with optimiser={}, which "
                                        "sizes its own steps on all rows. Choose adam or auto.",
                                        key, optimiserNames.nameOf(options.optimiser)));
        }
    }
    if (options.robust && encoding().classifies()) {
        notes.emplace_back("The setting robust has no effect on a target of classes.");
    }
    return notes;
}

void TableModel::forgetCrossValidation()
{
    m_crossValidation.clear();
    m_isFresh = false;
}

StepResult TableModel::trainStep(const StepPlace& place)
{
    const auto [loss, converged] = m_trainer->step(place.step, place.rateFactor);
    m_budget = place.step + 1;
    if (converged && place.share > 0) {
        // A stretch that is planned in seconds has no length at first.
        m_budget = std::clamp<std::int64_t>(std::llround(place.step / place.share), m_budget,
                                            std::max(m_budget, defaultSteps()));
    }
    return {loss, converged};
}

void TableModel::finishStretch()
{
    m_trainer->finishStretch();
    constexpr int smallTable = 150;
    const bool crossValidates = m_isFresh && data().table().rows() <= smallTable;
    m_crossValidation = crossValidates ? crossValidate() : Scores();
    m_isFresh = false;
}

Scores TableModel::crossValidate() const
{
    std::vector<Dataset> folds;
    const bool splits = succeeds([&] {
        for (int fold = 0; fold < foldCount; ++fold) {
            const auto data = TableData::load(setup().data.source, settings(), setup().seed, fold);
            folds.emplace_back(data->encoding(), data->parts());
        }
    });
    return splits ? m_trainer->crossValidate(std::move(folds), m_budget) : Scores();
}

Scores TableModel::scores() const
{
    auto figures = m_trainer->scoresOn(m_trainer->data().all(Part::Test), "test");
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
    auto figures = m_trainer->scoresOn(observationsOf(table, encoding(), rows), "test");
    if (const auto lacking = table.rows() - std::ssize(rows); lacking > 0) {
        figures["rows_without_target"] = static_cast<double>(lacking);
    }
    return figures;
}

} // namespace vitrine
