#include "app/cli/console.h"
#include "app/cli/formula_json.h"
#include "app/cli/process.h"
#include "app/cli/shell_autosave.h"
#include "app/cli/subcommands.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/catalogue/presets.h"
#include "core/curves/named_curves.h"
#include "core/formula_model/commands.h"
#include "core/formula_model/formula_text.h"
#include "core/run/run_file.h"

namespace vitrine {
namespace {

/// Calls `take` with each name and what follows its =, which says whether that was well-formed.
void readPairs(const std::vector<std::string>& pairs, const char* option, const char* example,
               const std::function<bool(const std::string&, std::string_view)>& take)
{
    for (const std::string_view pair : pairs) {
        const auto equals = pair.find('=');
        if (equals == pair.npos ||
            !take(std::string(trimmed(pair.substr(0, equals))), pair.substr(equals + 1))) {
            throw Error(R"({} takes entries like {}, not "{}".)", option, example, pair);
        }
    }
}

bool readNumber(ConstantValues& values, const std::string& name, std::string_view text)
{
    const auto value = parseNumber(trimmed(text));
    values[name] = value.value_or(0);
    return value.has_value();
}

FitFormula fitAskedFor(const Arguments& arguments, const std::string& formula, const Run& run)
{
    const bool hasErrors = !run.model().settings().text("uncertainty").empty();
    FitFormula fit{.formula = formula,
                   .input = arguments.input,
                   .weights = !arguments.weights.empty() ? arguments.weights
                              : hasErrors                ? "errors"
                                                         : "ordinary",
                   .group = arguments.group,
                   .separate = arguments.separate};
    readPairs(arguments.starts, "--start", "a=1",
              [&](auto& name, auto text) { return readNumber(fit.start, name, text); });
    readPairs(arguments.fixed, "--fix", "a=1",
              [&](auto& name, auto text) { return readNumber(fit.fixed, name, text); });
    readPairs(arguments.bounds, "--bounds", "k=0..5 or k=0..", [&](auto& name, auto text) {
        const auto dots = text.find("..");
        const auto readEnd = [&](ConstantValues& ends, std::string_view end) {
            return trimmed(end).empty() || readNumber(ends, name, end);
        };
        return dots != text.npos && readEnd(fit.lower, text.substr(0, dots)) &&
               readEnd(fit.upper, text.substr(dots + 2));
    });
    return fit;
}

/// A new run or a resumed one, with each --formula fitted.
Run startedRun(Arguments arguments)
{
    if (arguments.seconds > 0) {
        arguments.settings.push_back(fmt::format("seconds={}", arguments.seconds));
    }
    if (!arguments.functions.empty()) {
        arguments.settings.push_back("functions=" + textList(arguments.functions));
    }
    if (arguments.maxSize) {
        arguments.settings.push_back(fmt::format("max_size={}", *arguments.maxSize));
    }
    const auto newRun = [&] {
        const auto data = obtainData(arguments.data);
        if (data.kind != DataKind::Table) {
            throw Error("A formula is found in a table, and {} holds images.", data.source);
        }
        return Run(catalogue(),
                   {"formula", data, settingsGiven(arguments), arguments.seed.value_or(0)},
                   arguments.device);
    };
    auto run = arguments.run.empty() ? newRun() : resumedRun(arguments);
    run.facet<FormulaFacet>();
    if (!arguments.out.empty()) {
        run.requireApartFromData(arguments.out);
        requireRoomForRun(arguments.out);
    }
    for (const auto& formula : arguments.formulas) {
        run.apply(fitAskedFor(arguments, formula, run), consoleProgress());
    }
    return run;
}

void save(const Run& run, int candidate, const Arguments& arguments)
{
    if (arguments.asKan) {
        const auto [spec, command] = run.facet<FormulaFacet>().asKan(candidate);
        Run kan(catalogue(), spec, arguments.device);
        kan.apply(command);
        kan.save(arguments.out);
    } else if (!arguments.out.empty()) {
        run.save(arguments.out);
    }
}

void listCurves(const Arguments& arguments)
{
    auto curves = Json::array();
    for (const auto& curve : namedCurves()) {
        curves.push_back({{"key", curve.key}, {"name", curve.name}, {"formula", curve.formula}});
        if (!arguments.json) {
            fmt::print("{:22}{:28}{}\n", curve.key, curve.name, curve.formula);
        }
    }
    if (arguments.json) {
        printResult(arguments, {{"curves", curves}});
    }
}

void printFit(const FormulaSnapshot& formulas)
{
    const auto& fit = formulas.findings.candidates.at(formulas.chosen).fit;
    fmt::print("{}\n", exported(formulas, formulas.chosen, FormulaFormat::TextWithNames));
    if (!fit.converged) {
        fmt::print("{}\n", fit.problem);
        return;
    }
    if (!fit.formula.name.empty()) {
        fmt::print("{}\n", constantsLine(fit));
    }
    if (fit.undetermined.empty()) {
        fmt::print("{}\n", exported(formulas, formulas.chosen, FormulaFormat::Text));
    }
    for (const auto& table : {constantsAsText(fit), correlationsAsText(fit)}) {
        fmt::print("{}{}", table.empty() ? "" : "\n", table);
    }
    fmt::print("\n");
    for (const auto& [label, value] : statisticsOf(fit)) {
        fmt::print("{}: {}\n", label, value);
    }
    fmt::print("{}\n", verdictOn(formulas.findings, formulas.chosen));
}

void printConstants(const Candidate& candidate)
{
    const auto& fit = candidate.fit;
    if (!fit.formula.constants.empty()) {
        fmt::print("  {}\n  By {}.\n", constantsLine(fit), fit.weighting.name());
    }
    for (const auto& [name, value, freeValue, error] : candidate.snapped) {
        if (error > 1e-12 * std::abs(value)) {
            fmt::print("  {} = {:.6g}, snapped from {:.6g} ± {:.2g}\n", name, value, freeValue,
                       error);
        }
    }
}

void printFindings(const FormulaSnapshot& formulas)
{
    const auto& findings = formulas.findings;
    const auto& best = findings.candidates.at(findings.recommended);
    fmt::print("  size  validation error  formula\n");
    for (const auto& candidate : findings.candidates) {
        const auto& fit = candidate.fit;
        fmt::print("{} {:4}  {:<16}  {}{}{}\n", &candidate == &best ? '*' : ' ', candidate.size,
                   fit.converged ? fmt::format("{:.3g}", candidate.score.error) : "failed",
                   textOf(candidate, findings.variables),
                   fit.formula.name.empty() ? "" : "  " + fit.formula.name,
                   candidate.typed ? "  (yours)" : "");
    }
    fmt::print("\n{}\n{}\n", exported(formulas, findings.recommended, FormulaFormat::Text),
               verdictOn(findings, findings.recommended, formulas.splineError));
    if (!best.fit.formula.constants.empty()) {
        fmt::print("  {}\n",
                   exported(formulas, findings.recommended, FormulaFormat::TextWithNames));
    }
    printConstants(best);
    for (const auto& [name, value] : scoresOf(best.score)) {
        fmt::print("{}: {:.6g}\n", name, value);
    }
    for (int c = 0; c < std::ssize(findings.candidates); ++c) {
        if (findings.candidates[c].typed && c != findings.recommended) {
            fmt::print("\nIn your formula {}:\n",
                       exported(formulas, c, FormulaFormat::TextWithNames));
            printConstants(findings.candidates[c]);
        }
    }
}

Json findingsJson(const FormulaSnapshot& formulas)
{
    const auto& findings = formulas.findings;
    auto json = candidateJson(formulas, findings.recommended);
    json["seconds"] = findings.seconds;
    for (int c = 0; c < std::ssize(findings.candidates); ++c) {
        json["candidates"].push_back(candidateJson(formulas, c));
    }
    if (formulas.splineError) {
        json["splines"] = formulas.splineScores;
        json["splines"]["validation_error"] = *formulas.splineError;
    }
    return json;
}

} // namespace

void fitCommand(const Arguments& arguments)
{
    if (arguments.listCurves) {
        listCurves(arguments);
        return;
    }
    if (arguments.data.empty() || arguments.formulas.empty()) {
        throw Error("fit needs a table and --formula. vitrine fit --list has the named curves.");
    }
    const auto run = startedRun(arguments);
    const auto formulas = run.facet<FormulaFacet>().storedFormulas();
    printNotes(run.model().dataNotes());
    save(run, formulas.chosen, arguments);
    arguments.json ? printResult(arguments, candidateJson(formulas, formulas.chosen))
                   : printFit(formulas);
}

void discoverCommand(const Arguments& arguments)
{
    if (arguments.data.empty() && arguments.run.empty()) {
        throw Error("discover needs a table, or --resume. See vitrine discover --help.");
    }
    const Stopwatch clock;
    auto run = startedRun(arguments);
    printNotes(run.model().dataNotes());

    // The limit counts reading and fitting too. Ctrl-C ends the search with the best so far.
    const double limit = run.model().settings().number("seconds");
    const DeferredInterruption interruption;
    std::optional<ShellAutosave> autosave;
    if (!arguments.out.empty() && !arguments.asKan) {
        autosave.emplace(run, arguments);
    }
    for (const auto progress = autosave ? autosave->progress({}) : consoleProgress(); run.step();) {
        if (interruption.token().stop_requested() || clock.seconds() > limit) {
            run.apply(FinishSearch());
            break;
        }
        progress.report("Searching", clock.seconds() / limit);
    }
    const auto formulas = run.facet<FormulaFacet>().storedFormulas();
    autosave ? autosave->saveToOut() : save(run, formulas.findings.recommended, arguments);
    arguments.json ? printResult(arguments, findingsJson(formulas)) : printFindings(formulas);
}

} // namespace vitrine
