#pragma once

#include "app/cli/arguments.h"
#include "core/run/run.h"

/// docs/command-line.md describes these. Each throws an Error if it fails.
namespace vitrine {

/// The run to resume, with the live settings that the arguments change.
Run resumedRun(const Arguments& arguments);
/// Trains for as long as the arguments say, and saves to --out even if that is cut short.
void trainAndSave(Run& run, const Arguments& arguments);
void trainCommand(const Arguments& arguments);
void evalCommand(const Arguments& arguments);
void inspectCommand(const Arguments& arguments);

void pruneCommand(const Arguments& arguments);
void refineCommand(const Arguments& arguments);
void symbolicCommand(const Arguments& arguments);
void editCommand(const Arguments& arguments);
void curvesCommand(const Arguments& arguments);

void predictCommand(const Arguments& arguments);
void formulaCommand(const Arguments& arguments);
void fitCommand(const Arguments& arguments);
void discoverCommand(const Arguments& arguments);

void sampleCommand(const Arguments& arguments);
void importCommand(const Arguments& arguments);
void attentionCommand(const Arguments& arguments);

void alignCommand(const Arguments& arguments);
void featuresCommand(const Arguments& arguments);

/// Makes its own QApplication, for which it needs the name of the program.
void benchCommand(const Arguments& arguments, char* program);

} // namespace vitrine
