#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "core/attention/checkpoint_blocks.h"
#include "core/base/name_table.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/checkpoint_import.h"
#include "core/formula_model/formula_facet.h"
#include "core/run/run_file.h"
#include "core/sources/image_set.h"
#include "core/table_data/table_preview.h"
#include "core/table_reading/recipe.h"

namespace vitrine {
namespace {

Json describeCandidates(const FormulaSnapshot& formulas)
{
    auto listed = Json::array();
    for (int c = 0; const auto& candidate : formulas.findings.candidates) {
        listed.push_back({{"candidate", c},
                          {"text", textOf(candidate, formulas.findings.variables)},
                          {"complexity", candidate.size},
                          {"typed", candidate.typed},
                          {"chosen", c == formulas.chosen}});
        ++c;
    }
    return listed;
}

Json describeRun(const Run& run)
{
    const auto spec = run.spec();
    Json json{{"preset", spec.preset},
              {"data", spec.data.source},
              {"seed", spec.seed},
              {"settings", spec.settings},
              {"steps", run.record().step},
              {"train_seconds", run.record().seconds},
              {"scores", run.record().scores},
              {"parameters", run.model().parameterCount()}};
    if (const auto* facet = run.find<FormulaFacet>()) {
        json["candidates"] = describeCandidates(facet->storedFormulas());
    }
    return json;
}

Json describeImages(const ImageSet& set)
{
    const auto [channels, height, width] = set.facts.shape;
    return {{"rows", set.train.count() + set.validation.count() + set.test.count()},
            {"train_rows", set.train.count()},
            {"validation_rows", set.validation.count()},
            {"test_rows", set.test.count()},
            {"shape", {channels, height, width}},
            {"classes", set.facts.classes}};
}

Json describeCheckpoint(const Path& checkpoint)
{
    if (!isBlockCheckpoint(checkpoint)) {
        const auto imported = importCheckpoint(catalogue(), checkpoint);
        printNotes({imported.account});
        return describeRun(*imported.run);
    }
    auto blocks = Json::array();
    for (const auto& block : transformerBlocksIn(checkpoint)) {
        blocks.push_back({{"name", block.prefix},
                          {"channels", block.channels},
                          {"context", block.contextWidth},
                          {"heads", block.heads},
                          {"layers", block.layers}});
    }
    return {{"blocks", blocks}};
}

Json describeTable(const TablePreview& preview)
{
    using Role = ColumnPreview::Role;
    const NameTable<Role> roleNames{
        {Role::Input, "input"}, {Role::Target, "target"}, {Role::Unused, "unused"}};
    auto columns = Json::array();
    for (const auto& column : preview.columns) {
        columns.push_back({{"name", column.name},
                           {"kind", nameOf(column.kind)},
                           {"unit", column.unit},
                           {"missing", column.missing},
                           {"role", roleNames.nameOf(column.role)},
                           {"values", column.summary}});
    }
    return {{"rows", preview.rows}, {"columns", columns}};
}

} // namespace

void inspectCommand(const Arguments& arguments)
{
    if (isRunFile(arguments.data)) {
        printResult(arguments, describeRun(Run(catalogue(), arguments.data, arguments.device)));
        return;
    }
    if (isTensorFile(arguments.data)) {
        printResult(arguments, describeCheckpoint(arguments.data));
        return;
    }

    const auto data = obtainData(arguments.data);
    if (data.kind == DataKind::Images) {
        const auto set = loadImageSet(data.source);
        printNotes(set->notes);
        printResult(arguments, describeImages(*set));
        return;
    }
    const auto specs = tableSettings();
    const auto preview = previewTable(data.source, Settings(specs, settingsGiven(arguments)),
                                      arguments.seed.value_or(0));
    printNotes(preview.notes);
    printNotes({preview.plan + preview.problem});
    printResult(arguments, describeTable(preview));
}

} // namespace vitrine
