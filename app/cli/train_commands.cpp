#include "app/cli/console.h"
#include "app/cli/subcommands.h"
#include "core/base/text.h"
#include "core/data/image_set.h"
#include "core/training/run_file.h"

namespace vitrine {
namespace {

SettingValues settingsGiven(const Arguments& arguments)
{
    SettingValues values;
    for (const std::string_view pair : arguments.settings) {
        const auto equals = pair.find('=');
        if (equals == std::string::npos) {
            throw Error(R"(--set takes key=value, not "{}".)", pair);
        }
        values[std::string(trimmed(pair.substr(0, equals)))] = pair.substr(equals + 1);
    }
    return values;
}

Run newRun(const Arguments& arguments)
{
    if (arguments.preset.empty() || arguments.data.empty()) {
        throw Error("train needs --preset and --data, or --resume. See vitrine train --help.");
    }
    return Run(RunSpec{arguments.preset, obtainData(arguments.data), settingsGiven(arguments),
                       arguments.seed.value_or(0)},
               arguments.device);
}

Run resumedRun(const Arguments& arguments)
{
    auto run = openRun(arguments);
    for (const auto& [key, value] : settingsGiven(arguments)) {
        if ((run.model().settings().spec(key).traits & SettingSpec::Live) == 0) {
            throw Error("The setting {} cannot change when resuming: it needs a new run.", key);
        }
        run.apply(ChangeSetting{key, value});
    }
    return run;
}

void trainAsAsked(Run& run, const Arguments& arguments)
{
    if (arguments.steps == 0) {
        return;
    }
    if (arguments.steps || arguments.epochs > 0 || arguments.seconds > 0 ||
        (arguments.run.empty() && !run.record().stretch.isUnderWay())) {
        run.apply(Plan{arguments.steps.value_or(0), arguments.epochs, arguments.seconds});
    }
    if (!run.record().stretch.isUnderWay()) {
        fmt::print(stderr, "The run has finished its training. For more, add --steps, --epochs or "
                           "--seconds.\n");
    } else if (const auto left = arguments.stopAfter.value_or(maxSteps) - run.record().step;
               left > 0) {
        run.apply(Train{left}, consoleProgress());
    }
}

Json describeRun(const Run& run)
{
    const auto spec = run.spec();
    return {{"preset", spec.preset},
            {"data", spec.data.source},
            {"seed", spec.seed},
            {"settings", spec.settings},
            {"steps", run.record().step},
            {"train_seconds", run.record().seconds},
            {"scores", run.record().scores},
            {"parameters", run.model().parameterCount()}};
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

} // namespace

void trainCommand(const Arguments& arguments)
{
    requireWritable(arguments.out);
    auto run = arguments.run.empty() ? newRun(arguments) : resumedRun(arguments);
    requireApartFrom(run.spec().data, arguments.out);
    const auto firstStep = run.record().step;
    try {
        trainAsAsked(run, arguments);
    } catch (const Error&) {
        if (run.record().step > firstStep) {
            run.save(arguments.out);
            fmt::print(stderr, "Saved step {} to {}; go on from there with train --resume.\n",
                       run.record().step, arguments.out);
        }
        throw;
    }
    run.save(arguments.out, arguments.weightsOnly ? Contents::WeightsOnly : Contents::Everything);
    auto result = summaryOf(run);
    result["steps"] = run.record().step;
    result["train_seconds"] = run.record().seconds;
    printResult(arguments, result);
}

void evalCommand(const Arguments& arguments)
{
    const Run run(arguments.run, arguments.device);
    printResult(arguments, arguments.data.empty()
                               ? summaryOf(run)
                               : Json(run.model().scoresOn(obtainData(arguments.data))));
}

void inspectCommand(const Arguments& arguments)
{
    printResult(arguments, isRunFile(arguments.data)
                               ? describeRun(Run(arguments.data, arguments.device))
                               : describeImages(*loadImageSet(obtainData(arguments.data).source)));
}

} // namespace vitrine
