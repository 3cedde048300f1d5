#include "app/cli/console.h"
#include "app/cli/subcommands.h"

#include "core/kan_model/commands.h"
#include "core/kan_model/curves_csv.h"
#include "core/run/run_file.h"

#include <iostream>

namespace vitrine {
namespace {

void applyAndSave(const Arguments& arguments, const std::vector<Command>& commands)
{
    auto run = openRun(arguments);
    run.requireApartFromData(arguments.out);
    requireRoomForRun(arguments.out);
    for (const auto& command : commands) {
        run.apply(command, consoleProgress());
        if (!command.as<Plan>()) {
            printNotes({run.lastChange()});
        }
    }
    run.save(arguments.out);
    printResult(arguments, summaryOf(run));
}

} // namespace

void pruneCommand(const Arguments& arguments)
{
    applyAndSave(arguments, {Prune{arguments.threshold, arguments.parts}});
}

void refineCommand(const Arguments& arguments)
{
    std::vector<Command> commands{Refine{arguments.grid}};
    if (arguments.thenTrain) {
        commands.insert(commands.end(), {Plan(), Train()});
    }
    applyAndSave(arguments, commands);
}

void symbolicCommand(const Arguments& arguments)
{
    applyAndSave(arguments, {SnapAll{arguments.functions}});
}

void editCommand(const Arguments& arguments)
{
    const auto& path = arguments.script;
    requireApartFrom({path}, arguments.out);
    applyAndSave(arguments,
                 path == "-" ? parseScript({std::istreambuf_iterator(std::cin), {}}, "The script")
                             : parseScript(readFile(path), path));
}

void curvesCommand(const Arguments& arguments)
{
    fmt::print("{}", curvesCsv(pictureOf(openRun(arguments).facet<KanModel>())));
}

} // namespace vitrine
