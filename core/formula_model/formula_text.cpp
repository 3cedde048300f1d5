#include "core/formula_model/formula_text.h"

#include "core/exports/code_export.h"
#include "core/exports/feature_names.h"
#include "core/exports/spreadsheet.h"
#include "core/formula_model/input_subset.h"
#include "core/table_data/table_spellings.h"

#include <fmt/ranges.h>

namespace vitrine {
namespace {

std::string written(const std::string& name, Language language)
{
    return language == Language::Latex ? latexName(name) : quotedNames({name}).front();
}

std::string withNames(const Findings& findings, const Formula& formula, Language language)
{
    return written(findings.target, language) + " = " +
           textWithNames(formula, findings.variables, language);
}

/// A constant that varies by group keeps its name, and each of its values gets a line.
std::string withNumbers(const Findings& findings, const Candidate& candidate, Language language)
{
    const auto& fit = candidate.fit;
    if (!fit.converged) {
        return withNames(findings, fit.formula, language);
    }
    std::vector lines{written(findings.target, language) + " = " +
                      textOf(candidate, findings.variables, language)};
    for (int k = 0; k < std::ssize(fit.formula.constants); ++k) {
        if (const auto& own = fit.formula.constants[k];
            !own.level.empty() && isDetermined(fit, k)) {
            lines.push_back((language == Language::Latex ? latexLabel(own) : own.label()) + " = " +
                            printed(constant(0, own.value), language, {}, candidate.digits));
        }
    }
    return fmt::to_string(fmt::join(lines, language == Language::Latex ? " \\\\\n" : "\n"));
}

} // namespace

void requireConverged(const Fit& fit)
{
    if (!fit.converged) {
        throw Error("{}", fit.problem);
    }
}

std::string textWithNames(const Formula& formula, const std::vector<std::string>& variables,
                          Language language)
{
    const auto symbols = symbolsOf(formula, variables);
    return printed(formula.notationWithNames(static_cast<int>(variables.size())), language,
                   language == Language::Latex ? symbols : quotedNames(symbols));
}

std::string keyOf(const Candidate& candidate, const std::vector<std::string>& variables)
{
    const auto& formula = candidate.fit.formula;
    auto key = textWithNames(formula, variables);
    for (const auto& constant : formula.constants) {
        key += fmt::format(" {} {} {} {}", constant.label(), constant.fixed ? constant.value : NAN,
                           constant.bounds.low, constant.bounds.high);
    }
    return candidate.typed ? key + candidate.fit.weighting.name() : key;
}

Scores scoresOf(const HeldOutScore& score)
{
    if (score.rows == 0) {
        return {};
    }
    Scores scores{{"test_r2", score.r2}, {"test_rmse", score.rmse}, {"test_rows", score.rows}};
    if (score.isCrossValidated) {
        scores.insert({{"cross_validated_r2", score.r2}, {"cross_validated_rmse", score.rmse}});
    }
    return scores;
}

Encoding codeEncoding(const FormulaSnapshot& formulas, int candidate)
{
    return InputSubset(formulas.encoding, formulas.findings.candidates.at(candidate).fit.formula,
                       formulas.inputs)
        .encoding();
}

std::string exported(const FormulaSnapshot& formulas, int candidate, FormulaFormat format)
{
    using enum FormulaFormat;
    const auto& findings = formulas.findings;
    const auto& listed = findings.candidates.at(candidate);
    const auto& fit = listed.fit;
    switch (format) {
    case Text:
    case Latex:
        return withNumbers(findings, listed, format == Text ? Language::Text : Language::Latex);
    case TextWithNames:
    case LatexWithNames:
        return withNames(findings, fit.formula,
                         format == TextWithNames ? Language::Text : Language::Latex);
    case Python:
    case C: {
        requireConverged(fit);
        const InputSubset inputs(formulas.encoding, fit.formula, formulas.inputs);
        const auto own = inputs.narrowed(fit);
        return exportCode(own.formula.withNumbers(), inputs.encoding(),
                          format == C ? Language::C : Language::Python, tableSpellings(),
                          knownGroupsOf(own, inputs.encoding()));
    }
    case Spreadsheet: {
        requireConverged(fit);
        const InputSubset used(formulas.encoding, fit.formula);
        const auto own = used.narrowed(fit);
        return spreadsheetOf(
            {featureNames(used.encoding()), {findings.target}, {own.formula.withNumbers()}},
            used.encoding(), knownGroupsOf(own, used.encoding()));
    }
    case ConstantsText:
        return constantsAsText(fit);
    case ConstantsLatex:
        return constantsAsLatex(fit);
    case ConstantsCells:
        break;
    }
    return constantsAsCells(fit);
}

} // namespace vitrine
