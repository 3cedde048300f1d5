#include "app/cli/console.h"
#include "app/cli/process.h"
#include "app/cli/subcommands.h"

#include "app/io/recovery_file.h"
#include "core/base/stopwatch.h"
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

bool tryToKeep(const Run& run, RecoveryFile& recovery)
{
    try {
        recovery.keep(run);
        return true;
    } catch (const std::exception& error) {
        printNotes({fmt::format("Autosave failed. {}", asError(error).what())});
        return false;
    }
}

/// A new file, or the one that is being resumed. Tells of any others that a crash has left.
std::shared_ptr<RecoveryFile> recoveryFor(const Arguments& arguments)
{
    auto own = RecoveryFile::create(QString::fromStdString(Path(arguments.out).stem().string()));
    for (const auto& file : RecoveryFile::abandoned()) {
        if (std::error_code missing; equivalent(file->path(), arguments.run, missing) &&
                                     !equivalent(file->path(), arguments.out, missing)) {
            own = file;
        } else {
            printNotes({fmt::format(
                "An unsaved run is in {}. Go on from it with train --resume, or delete it.",
                file->path().string())});
        }
    }
    return own;
}

/// The console's progress, which also keeps the run in `recovery` every so often.
Progress keepingProgress(const Run& run, const std::shared_ptr<RecoveryFile>& recovery,
                         const std::stop_token& stop)
{
    return {[&run, recovery, console = consoleProgress(), clock = Stopwatch(),
             due = RecoveryFile::firstSeconds](std::string_view task, double fraction) mutable {
                console.report(task, fraction);
                if (clock.seconds() > due) {
                    due = tryToKeep(run, *recovery) ? clock.seconds() + RecoveryFile::laterSeconds
                                                    : INFINITY;
                }
            },
            stop};
}

void trainAsAsked(Run& run, const Arguments& arguments,
                  const std::shared_ptr<RecoveryFile>& recovery, const std::stop_token& stop)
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
        run.apply(Train{left}, keepingProgress(run, recovery, stop));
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
    const auto recovery = recoveryFor(arguments);
    const auto save = [&](Contents contents) {
        try {
            run.save(arguments.out, contents);
        } catch (const std::exception&) {
            if (tryToKeep(run, *recovery)) {
                printNotes(
                    {fmt::format("The run is kept in {} instead.", recovery->path().string())});
            }
            throw;
        }
        recovery->discard();
    };
    run.model().requireData(); // while there is nothing to save, and Ctrl-C can end it at once
    const DeferredInterruption interruption;
    try {
        trainAsAsked(run, arguments, recovery, interruption.token());
    } catch (const std::exception&) {
        if (run.record().step > firstStep) {
            save(Contents::Everything);
            printNotes({fmt::format("Saved step {} to {}; go on from there with train --resume.",
                                    run.record().step, arguments.out)});
        }
        throw;
    }
    save(arguments.weightsOnly ? Contents::WeightsOnly : Contents::Everything);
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
