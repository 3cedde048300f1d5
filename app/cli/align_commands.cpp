#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "core/alignment/aligned_items.h"
#include "core/alignment/triplets.h"
#include "core/catalogue/presets.h"

namespace vitrine {

void alignCommand(const Arguments& arguments)
{
    if (arguments.measure == !arguments.out.empty()) {
        throw Error("align needs either --out, to align, or --measure.");
    }
    RunSpec spec{{}, dataAt(arguments.data), settingsGiven(arguments), arguments.seed.value_or(0)};
    spec.preset = spec.settings.contains("model")      ? "align-classifier"
                  : spec.settings.contains("features") ? "align-features"
                                                       : "align-embedding";
    if (spec.data.kind != DataKind::Table) {
        throw Error("{} is a set of images, and --triplets takes a file of judgements.",
                    arguments.data);
    }
    if (arguments.measure && spec.preset == "align-embedding") {
        throw Error("--measure needs --features or --model. For an aligned run, use eval --data.");
    }
    if (arguments.measure) {
        spec.settings["split"] = "nothing";
    }
    Run run(catalogue(), spec, arguments.device);
    printNotes(run.model().dataNotes());
    const auto before = run.model().scores();
    if (!arguments.measure) {
        trainAndSave(run, arguments);
    }
    const auto after = run.model().scores();
    const auto bounds = run.facet<AlignedItems>().bounds();
    Json result{
        {"accuracy_before", bounds.before},     {"test_accuracy", after.at("test_agreement")},
        {"test_judgements", bounds.judgements}, {"chance", chanceAgreement},
        {"steps", run.record().step},           {"train_seconds", run.record().seconds}};
    if (bounds.ceiling) {
        result["ceiling"] = *bounds.ceiling;
    }
    if (after.contains("test_accuracy")) {
        result["classification_accuracy_before"] = before.at("test_accuracy");
        result["classification_accuracy"] = after.at("test_accuracy");
    }
    printResult(arguments, result);
}

void featuresCommand(const Arguments& arguments)
{
    const auto run = openRun(arguments);
    run.requireApartFromData(arguments.out);
    const auto features = run.facet<AlignedItems>().features();
    writeFeatures(arguments.out, features);
    printResult(arguments, {{"rows", features.values.rows}, {"columns", features.values.columns}});
}

} // namespace vitrine
