#include "app/cli/console.h"
#include "app/cli/process.h"
#include "app/cli/shell_autosave.h"
#include "app/cli/subcommands.h"

#include "core/catalogue/presets.h"
#include "core/run/run_file.h"

namespace vitrine {
namespace {

Run newRun(const Arguments& arguments)
{
    if (arguments.preset.empty() || arguments.data.empty()) {
        throw Error("train needs --preset and --data, or --resume. See vitrine train --help.");
    }
    Run run(catalogue(),
            RunSpec{arguments.preset, obtainData(arguments.data), settingsGiven(arguments),
                    arguments.seed.value_or(0)},
            arguments.device);
    printNotes(run.model().dataNotes());
    return run;
}

void trainAsAsked(Run& run, const Arguments& arguments, const Progress& progress)
{
    if (arguments.steps == 0) {
        return;
    }
    const auto& commands = run.journal().commands;
    const bool endsWithTraining = !commands.empty() && commands.back().as<Train>();
    if (arguments.steps || arguments.epochs > 0 || arguments.seconds > 0 ||
        (!run.record().stretch.isUnderWay() && !endsWithTraining)) {
        run.apply(Plan{arguments.steps.value_or(0), arguments.epochs, arguments.seconds});
    }
    if (!run.record().stretch.isUnderWay()) {
        printNotes(
            {"The run has finished its training. For more, add --steps, --epochs or --seconds."});
    } else if (const auto left = arguments.stopAfter.value_or(maxSteps) - run.record().step;
               left > 0) {
        run.apply(Train{left}, progress);
    }
}

} // namespace

Run resumedRun(const Arguments& arguments)
{
    auto run = openRun(arguments);
    for (const auto& [key, value] : settingsGiven(arguments)) {
        const auto& settings = run.model().settings();
        if (settings.spec(key).checked(value) == settings.text(key)) {
            continue;
        }
        if (!settings.spec(key).has(SettingSpec::Live)) {
            throw Error("The setting {} cannot change when resuming: it needs a new run.", key);
        }
        run.apply(ChangeSetting{key, value});
    }
    return run;
}

void trainAndSave(Run& run, const Arguments& arguments)
{
    run.requireApartFromData(arguments.out);
    requireRoomForRun(arguments.out);
    const auto firstStep = run.record().step;
    ShellAutosave autosave(run, arguments);
    run.model().requireData(); // while there is nothing to save, and Ctrl-C can end it at once
    const DeferredInterruption interruption;
    try {
        trainAsAsked(run, arguments, autosave.progress(interruption.token()));
    } catch (const std::exception&) {
        if (run.record().step > firstStep) {
            autosave.saveToOut();
            printNotes({fmt::format("Saved step {} to {}; go on from there with train --resume.",
                                    run.record().step, arguments.out)});
        }
        throw;
    }
    autosave.saveToOut(arguments.weightsOnly ? Contents::WeightsOnly : Contents::Everything);
    if (interruption.token().stop_requested()) {
        throw Error(Error::Cause::Cancelled, "Cancelled.");
    }
}

void trainCommand(const Arguments& arguments)
{
    auto run = arguments.run.empty() ? newRun(arguments) : resumedRun(arguments);
    if (!arguments.run.empty() && !arguments.settings.empty()) {
        printNotes(run.model().dataNotes());
    }
    trainAndSave(run, arguments);
    auto result = summaryOf(run);
    result["steps"] = run.record().step;
    result["train_seconds"] = run.record().seconds;
    printResult(arguments, result);
}

void evalCommand(const Arguments& arguments)
{
    const Run run(catalogue(), arguments.run, arguments.device);
    printResult(arguments, arguments.data.empty()
                               ? summaryOf(run)
                               : testFigures(run.model().scoresOn(obtainData(arguments.data))));
}

} // namespace vitrine
