#include "app/cli/formula_json.h"

#include "core/formula_model/formula_text.h"

namespace vitrine {
namespace {

/// What a failed fit cannot say is null, as NaN is.
Json constantsJson(const Fit& fit)
{
    Json json{
        {"constants", Json::array()}, {"correlations", Json::array()}, {"fixed", Json::object()}};
    const auto free = fit.formula.freeConstants();
    for (int k = 0; k < std::ssize(fit.formula.constants); ++k) {
        const auto& constant = fit.formula.constants[k];
        if (constant.fixed) {
            json["fixed"][constant.label()] = constant.value;
            continue;
        }
        const auto [lower, upper] = fit.interval(k);
        json["constants"].push_back({{"name", constant.label()},
                                     {"value", isDetermined(fit, k) ? constant.value : NAN},
                                     {"standard_error", fit.standardError(k)},
                                     {"lower", lower},
                                     {"upper", upper},
                                     {"free_value", nullptr}});
        if (!constant.level.empty()) {
            json["constants"].back()["level"] = constant.level;
        }
        auto& row = json["correlations"].emplace_back(Json::array());
        for (const int other : free) {
            row.push_back(fit.correlation(k, other));
        }
    }
    return json;
}

Json statisticsJson(const Fit& fit)
{
    Json json{{"rss", fit.rss},
              {"residual_deviation", fit.residualDeviation()},
              {"aicc", fit.aicc},
              {"r2", fit.r2}};
    if (fit.weighting.byErrors) {
        json["chi_squared"] = fit.weightedRss;
    }
    if (!fit.converged) {
        std::fill(json.begin(), json.end(), nullptr);
    }
    json.update({{"loss", fit.weighting.name()},
                 {"converged", fit.converged},
                 {"problem", fit.problem},
                 {"rows", fit.rows},
                 {"degrees_of_freedom", fit.degreesOfFreedom()}});
    return json;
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

Json candidateJson(const FormulaSnapshot& formulas, int candidate)
{
    const auto& findings = formulas.findings;
    const auto& listed = findings.candidates.at(candidate);
    const auto& fit = listed.fit;
    auto json = formulaJson(fit.formula.withNumbers(), findings.variables);
    json.update(constantsJson(fit));
    json.update(statisticsJson(fit));
    json.update(Json(fit.converged ? scoresOf(listed.score) : Scores()));
    json.update({{"name", fit.formula.name},
                 {"text", exported(formulas, candidate, FormulaFormat::Text)},
                 {"text_with_names", exported(formulas, candidate, FormulaFormat::TextWithNames)},
                 {"units", unitsJson(codeEncoding(formulas, candidate))},
                 {"complexity", listed.size},
                 {"validation_error", fit.converged ? listed.score.error : NAN},
                 {"typed", listed.typed},
                 {"verdict", verdictOn(findings, candidate, formulas.splineError)}});
    for (const auto& [name, value, freeValue, standardError] : listed.snapped) {
        json["constants"].push_back({{"name", name},
                                     {"value", value},
                                     {"standard_error", standardError},
                                     {"free_value", freeValue}});
    }
    return json;
}

} // namespace vitrine
