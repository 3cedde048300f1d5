#include "app/cli/console.h"
#include "app/cli/formula_json.h"
#include "app/cli/process.h"
#include "app/cli/subcommands.h"

#include "core/discovery/discovery.h"
#include "core/run/run_file.h"

namespace vitrine {
namespace {

constexpr int shownDigits = 5;

Json describe(const Candidate& candidate, const Findings& findings)
{
    auto json = formulaJson(candidate.expression, findings.variables);
    json.update(Json(candidate.scores));
    json["complexity"] = candidate.complexity;
    json["validation_error"] = candidate.validationError;
    json["typed"] = candidate.typed > 0;
    json["constants"] = Json::array();
    for (const auto& [name, value, error, freeValue] : candidate.constants) {
        json["constants"].push_back({{"name", name},
                                     {"value", value},
                                     {"standard_error", error},
                                     {"free_value", freeValue ? Json(*freeValue) : Json()}});
    }
    return json;
}

Json describe(const Findings& findings)
{
    auto json = describe(findings.candidates.at(findings.recommended), findings);
    json["verdict"] = findings.verdict;
    json["seconds"] = findings.seconds;
    for (const auto& candidate : findings.candidates) {
        json["candidates"].push_back(describe(candidate, findings));
    }
    if (findings.splines) {
        json["splines"] = findings.splines->scores;
        json["splines"]["validation_error"] = findings.splines->validationError;
    }
    return json;
}

void printConstants(const Candidate& candidate)
{
    for (const auto& [name, value, error, freeValue] : candidate.constants) {
        fmt::print("  {} = {:.6g}{} ± {:.2g}\n", name, value,
                   freeValue ? fmt::format(", snapped from {:.6g}", *freeValue) : "", error);
    }
}

void print(const Findings& findings)
{
    const auto textOf = [&](const Candidate& candidate) {
        return printed(candidate.expression, Language::Text, quotedNames(findings.variables),
                       shownDigits);
    };
    const auto& best = findings.candidates.at(findings.recommended);
    fmt::print("  size  validation error  formula\n");
    for (const auto& candidate : findings.candidates) {
        fmt::print("{} {:4}  {:<16.3g}  {}{}\n", &candidate == &best ? '*' : ' ',
                   candidate.complexity, candidate.validationError, textOf(candidate),
                   candidate.typed > 0 ? "  (yours)" : "");
    }
    fmt::print("\n{} = {}\n{}\n", findings.target, textOf(best), findings.verdict);
    printConstants(best);
    for (const auto& candidate : findings.candidates) {
        if (candidate.typed > 0 && &candidate != &best) {
            fmt::print("In your formula {}:\n", textOf(candidate));
            printConstants(candidate);
        }
    }
    for (const auto& [name, value] : best.scores) {
        fmt::print("{}: {:.6g}\n", name, value);
    }
}

} // namespace

void discoverCommand(const Arguments& arguments)
{
    DiscoveryRequest request{
        {"kan", obtainData(arguments.data), settingsGiven(arguments), arguments.seed.value_or(0)}};
    request.seconds = arguments.seconds > 0 ? arguments.seconds : request.seconds;
    request.functions = arguments.functions;
    if (!arguments.out.empty()) {
        requireApartFrom(request.spec.data, arguments.out);
        requireRoomForRun(arguments.out);
    }
    Discovery discovery(request);
    for (const auto& formula : arguments.formulas) {
        discovery.addFormula(formula);
    }
    // Ctrl-C ends the search with the best so far.
    const DeferredInterruption interruption;
    for (const auto progress = consoleProgress(); discovery.step(interruption.token());) {
        progress.report("Searching", discovery.progress());
    }

    const auto findings = discovery.findings();
    printNotes(findings.notes);
    if (!arguments.out.empty()) {
        discovery.runOf(findings.candidates.at(findings.recommended).expression, arguments.device)
            ->save(arguments.out);
    }
    arguments.json ? printResult(arguments, describe(findings)) : print(findings);
}

} // namespace vitrine
