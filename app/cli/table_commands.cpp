#include "app/cli/console.h"
#include "app/cli/formula_json.h"
#include "app/cli/subcommands.h"
#include "core/catalogue/presets.h"
#include "core/exports/code_export.h"
#include "core/exports/feature_names.h"
#include "core/exports/spreadsheet.h"
#include "core/formula_model/formula_text.h"
#include "core/formula_model/input_subset.h"
#include "core/kan/kan_model.h"
#include "core/table_data/table_spellings.h"
#include "core/table_models/predictions.h"

namespace vitrine {
namespace {

bool isCode(const Arguments& arguments)
{
    return arguments.language == Language::Python || arguments.language == Language::C;
}

/// `result` may bring the formula that the code computes.
void printCode(const Arguments& arguments, const std::string& code, const Encoding& encoding,
               Json result)
{
    const auto identifiers = parameterNames(encoding);
    result.emplace("formula", code);
    result.update({{"code", code}, {"arguments", identifiers}, {"units", unitsJson(encoding)}});
    for (std::size_t i = 0; i < identifiers.size(); ++i) {
        result["variables"][identifiers[i]] = encoding.inputs[i].name();
    }
    arguments.json ? printResult(arguments, result) : fmt::print("{}", code);
}

/// With the scores of `formula` as it is rounded, if it is.
void printText(const Arguments& arguments, const std::string& text, const ModelFormula& formula,
               const TablePredictor& model, Json result)
{
    result["text"] = text;
    printNotes(notesOnDates(model.encoding()));
    Scores scores;
    if (arguments.digits > 0 && !arguments.spreadsheet) {
        // A fit's table may be gone, or too small to have test rows.
        try {
            scores = roundedScores(formula, arguments.digits, model.data());
        } catch (const Error& error) {
            printNotes({fmt::format("As rounded, it has no score. {}", error.what())});
        }
    }
    for (const auto& [name, value] : scores) {
        result["rounded_" + name] = value;
        printNotes({fmt::format("As rounded, {} is {:.6g}.", name, value)});
    }
    arguments.json ? printResult(arguments, result)
                   : fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
}

void printKanCode(const Arguments& arguments, const KanNetwork& network, const Encoding& encoding)
{
    auto result = Json::object();
    if (const auto formula = closedFormOf(network, encoding);
        formula && formula->expressions.size() == 1) {
        result = formulaJson(formula->expressions.front(), formula->variables);
    }
    printCode(arguments, exportCode(network, encoding, arguments.language, tableSpellings()),
              encoding, result);
}

void printKanText(const Arguments& arguments, const KanNetwork& network,
                  const TablePredictor& model)
{
    const auto formula = formulaOf(network, model.encoding());
    const auto text = arguments.spreadsheet ? spreadsheetOf(formula, model.encoding())
                                            : formula.printed(arguments.language, arguments.digits);
    Json result{
        {"formula", text}, {"variables", Json::object()}, {"units", unitsJson(model.encoding())}};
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
    printText(arguments, text, formula, model, result);
}

FormulaFormat formatOf(const Arguments& arguments)
{
    using enum FormulaFormat;
    if (isCode(arguments)) {
        return arguments.language == Language::C ? C : Python;
    }
    if (arguments.language == Language::Latex) {
        return arguments.namesConstants ? LatexWithNames : Latex;
    }
    return arguments.spreadsheet ? Spreadsheet : arguments.namesConstants ? TextWithNames : Text;
}

/// Throws if the run has no formula, and tells of anything wrong with the chosen one.
FormulaSnapshot checkedFormulas(const FormulaFacet& facet)
{
    auto formulas = facet.storedFormulas();
    if (formulas.chosen < 0) {
        throw Error("This run has no formula yet. Search for one with discover --resume.");
    }
    if (const auto& problem = formulas.findings.candidates[formulas.chosen].fit.problem;
        !problem.empty()) {
        printNotes({problem});
    }
    return formulas;
}

void printChosenFormula(const Arguments& arguments, const Run& run)
{
    auto formulas = checkedFormulas(run.facet<FormulaFacet>());
    auto& chosen = formulas.findings.candidates[formulas.chosen];
    chosen.digits = arguments.digits > 0 ? arguments.digits : chosen.digits;
    const auto text = exported(formulas, formulas.chosen, formatOf(arguments));
    auto result = candidateJson(formulas, formulas.chosen);
    if (isCode(arguments)) {
        printCode(arguments, text, codeEncoding(formulas, formulas.chosen), result);
        return;
    }
    result["formulas"] = Json::array({result["formula"]});
    const auto& formula = chosen.fit.formula;
    const InputSubset used(formulas.encoding, formula);
    printText(arguments, text,
              {featureNames(used.encoding()),
               {formulas.findings.target},
               {withPlainNumbers(used.narrowed(formula).withNumbers())}},
              run.facet<TablePredictor>(), result);
}

} // namespace

void predictCommand(const Arguments& arguments)
{
    const Run run(catalogue(), arguments.run, arguments.device);
    if (const auto* facet = run.find<FormulaFacet>()) {
        checkedFormulas(*facet);
    }
    const auto [csv, notes] = predictFor(
        run.facet<TablePredictor>(),
        {dataAt(arguments.data).source, settingsGiven(arguments), arguments.keep, arguments.level},
        consoleProgress());
    printNotes(notes);
    fmt::print("{}", csv);
}

void formulaCommand(const Arguments& arguments)
{
    const auto run = openRun(arguments);
    const auto& model = run.facet<TablePredictor>();
    if (run.find<FormulaFacet>() != nullptr) {
        printChosenFormula(arguments, run);
    } else if (isCode(arguments)) {
        printKanCode(arguments, run.facet<KanModel>().network(), model.encoding());
    } else {
        printKanText(arguments, run.facet<KanModel>().network(), model);
    }
}

} // namespace vitrine
