#pragma once

#include "app/cli/arguments.h"
#include "core/run/run.h"
#include "core/storage/json.h"

/// What the subcommands share: progress on standard error, results on standard output.
namespace vitrine {

/// A progress bar if standard error is a terminal.
Progress consoleProgress();

/// As JSON, or as one "key: value" line each.
void printResult(const Arguments& arguments, const Json& result);

/// What the user typed after --data, downloaded first if it names a set that is not here yet.
DataSpec obtainData(const std::string& typed);

Run openRun(const Arguments& arguments);

/// The scores as JSON. Agreement is also the accuracy of a model that has no other.
Json testFigures(Scores scores);
/// The run's test scores and its size.
Json summaryOf(const Run& run);

/// What --set says, with the options that stand for settings, such as --target and --test.
SettingValues settingsGiven(const Arguments& arguments);

void printNotes(const std::vector<std::string>& notes);

} // namespace vitrine
