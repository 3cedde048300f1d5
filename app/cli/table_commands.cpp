#include "app/cli/console.h"
#include "app/cli/formula_json.h"
#include "app/cli/subcommands.h"
#include "core/catalogue/presets.h"
#include "core/kan/kan_model.h"
#include "core/table_models/code_export.h"
#include "core/table_models/model_formula.h"
#include "core/table_models/predictions.h"

namespace vitrine {
namespace {

void printCode(const Arguments& arguments, const KanNetwork& network, const Encoding& encoding)
{
    const auto code = exportCode(network, encoding, arguments.language);
    if (!arguments.json) {
        fmt::print("{}", code);
        return;
    }
    const auto identifiers = parameterNames(encoding);
    Json result{{"formula", code}, {"code", code}, {"arguments", identifiers}};
    std::optional<ModelFormula> formula;
    if (succeeds([&] { formula = formulaOf(network, encoding); }) && formula &&
        formula->splines == 0 && formula->expressions.size() == 1) {
        result.update(formulaJson(formula->expressions.front(), formula->variables));
    }
    for (std::size_t i = 0; i < identifiers.size(); ++i) {
        result["variables"][identifiers[i]] = encoding.inputs[i].name();
    }
    result["units"] = unitsJson(encoding);
    printResult(arguments, result);
}

} // namespace

Json unitsJson(const Encoding& encoding)
{
    auto units = Json::object();
    for (const auto* codings : {&encoding.inputs, &encoding.targets}) {
        for (const auto& coding : *codings) {
            if (!coding.unit.empty()) {
                units[coding.name()] = coding.unit;
            }
        }
    }
    return units;
}

Json formulaJson(const Expression& expression, const std::vector<std::string>& columns)
{
    const auto identifiers = identifiersFor(columns);
    auto variables = Json::object();
    for (const int index : expression.variables()) {
        variables[identifiers[index]] = columns[index];
    }
    return {{"formula", printed(expression, Language::Python, identifiers)},
            {"variables", variables}};
}

void predictCommand(const Arguments& arguments)
{
    const Run run(catalogue(), arguments.run, arguments.device);
    const auto [csv, notes] =
        predictFor(run.facet<TablePredictor>(),
                   {dataAt(arguments.data).source, settingsGiven(arguments), arguments.keep},
                   consoleProgress());
    printNotes(notes);
    fmt::print("{}", csv);
}

void formulaCommand(const Arguments& arguments)
{
    const auto run = openRun(arguments);
    const auto& model = run.facet<TablePredictor>();
    const auto network = run.facet<KanModel>().network();
    if (arguments.language == Language::Python || arguments.language == Language::C) {
        printCode(arguments, network, model.encoding());
        return;
    }
    const auto formula = formulaOf(network, model.encoding());
    const auto text = formula.printed(arguments.language, arguments.digits);
    Json result{{"formula", text},
                {"text", text},
                {"variables", Json::object()},
                {"units", unitsJson(model.encoding())}};
    printNotes(notesOnDates(model.encoding()));
    for (const auto& expression : formula.expressions) {
        const auto one = formulaJson(expression, formula.variables);
        result["variables"].update(one["variables"]);
        result["formulas"].push_back(one["formula"]);
    }
    if (formula.expressions.size() == 1) {
        result["formula"] = result["formulas"][0];
    }
    if (formula.splines > 0) {
        printNotes({fmt::format(
            "{} edges are still splines. `vitrine symbolic` snaps them to functions, and "
            "--format python or c exports them as they are.",
            formula.splines)});
    }
    for (const auto& [name, value] :
         arguments.digits > 0 ? roundedScores(formula, arguments.digits, model.data()) : Scores()) {
        result["rounded_" + name] = value;
        printNotes({fmt::format("As rounded, {} is {:.6g}.", name, value)});
    }
    arguments.json ? printResult(arguments, result) : fmt::print("{}\n", text);
}

} // namespace vitrine
