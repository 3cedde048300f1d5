#include "core/table_models/table_kinds.h"

#include "core/kan_model/kan_settings.h"
#include "core/run/common_settings.h"
#include "core/table_models/table_kan.h"
#include "core/table_models/table_mlp.h"
#include "core/table_reading/recipe.h"

namespace vitrine {
namespace {

SettingSpecs trainingSettings(SettingSpec hidden, std::vector<std::string> optimisers)
{
    auto rate = learningRateSetting("0.01");
    rate.traits |= SettingSpec::Rare;
    return {
        std::move(hidden),
        {"optimiser", "Optimiser",
         "Adam takes small steps on batches. L-BFGS and lm (Levenberg-Marquardt) use every row, "
         "and reach far higher precision on small tables. Only Adam has a learning rate and a "
         "batch size, so changing either makes auto choose it.",
         SettingSpec::Type::Choice, "auto", 0, 0, SettingSpec::Live, std::move(optimisers)},
        orAuto(stepsSetting("auto")),
        {"robust", "Robust loss", "Lets rows that lie far off the fit count for little.",
         SettingSpec::Type::Flag, "false", 0, 0, SettingSpec::Live},
        rate,
        batchSetting("256"),
    };
}

} // namespace

const ModelKind& tableKanKind()
{
    static const auto kind = [] {
        auto kan = kanSettings({{"grid", "auto"},
                                {"base", "identity"},
                                {"tails", "linear"},
                                {"grid_range", "-2,2"},
                                {"grid_update_every", "0"},
                                {"grid_evenness", "0.5"}});
        auto& grid = *std::ranges::find(kan, "grid", &SettingSpec::key);
        grid = orAuto(grid);
        return ModelKind{DataKind::Table,
                         joined({trainingSettings(orAuto(hiddenSetting("auto")),
                                                  {"adam", "lbfgs", "lm", "auto"}),
                                 kan, tableSettings()}),
                         makeModel<TableKan>};
    }();
    return kind;
}

const ModelKind& tableMlpKind()
{
    static const ModelKind kind{
        DataKind::Table,
        joined(
            {trainingSettings(hiddenSetting("64,64"), {"adam", "lbfgs", "auto"}), tableSettings()}),
        makeModel<TableMlp>};
    return kind;
}

} // namespace vitrine
