#pragma once

// Moc cannot parse <chrono>, which these bring in.
#ifndef Q_MOC_RUN
#include "core/catalogue/presets.h"
#include "core/formula_model/commands.h"
#include "core/formula_model/formula_text.h"
#include "core/run/run.h"
#include "core/table_models/predictions.h"
#endif
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace vitrine {

/// Its time limit is far off, so that a slow machine finds the same.
inline Run formulaRunOn(const std::string& source, SettingValues settings = {}, int seed = 0)
{
    settings.emplace("seconds", "1e6");
    return {catalogue(), {"formula", dataAt(source), settings, static_cast<std::uint64_t>(seed)}};
}

inline FormulaSnapshot formulasOf(const Run& run)
{
    return run.facet<FormulaFacet>().formulas();
}

inline Candidate chosenOf(const Run& run)
{
    const auto formulas = formulasOf(run);
    return formulas.findings.candidates.at(formulas.chosen);
}

/// With that many digits, or with those that it needs.
inline std::string chosenText(const Run& run, int digits = 0)
{
    auto candidate = chosenOf(run);
    candidate.digits = digits > 0 ? digits : candidate.digits;
    return textOf(candidate, formulasOf(run).findings.variables);
}

inline Run searched(Run run, int mostSteps = 150)
{
    run.apply(Train{mostSteps});
    return run;
}

inline Run fitted(Run run, const FitFormula& fit)
{
    run.apply(fit);
    return run;
}

/// One column of what `predict` prints; NaN where a cell is empty.
inline std::vector<double> predicted(const Run& run, const PredictionRequest& request,
                                     const QString& column = "prediction")
{
    const auto lines =
        asQString(predictFor(run.facet<TablePredictor>(), request).csv).trimmed().split('\n');
    const auto index = lines.front().split(',').indexOf(column);
    std::vector<double> values;
    for (const auto& line : lines.mid(1)) {
        const auto cell = line.split(',').at(index);
        values.push_back(cell.isEmpty() ? NAN : cell.toDouble());
    }
    return values;
}

} // namespace vitrine
