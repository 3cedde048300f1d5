#pragma once

#include "core/formula_model/commands.h"
#include "core/formula_model/formula_table.h"

/// Formulas of all a run's variables, each fitted to the rows that have its own columns.
namespace vitrine {

Candidate typedFit(const FitFormula& request, const FormulaTable& table, const Lines& leftOut,
                   const Progress& progress);

/// The same formula under the same loss, after the rows have changed.
Candidate refit(const Candidate& candidate, const FormulaTable& table, const Lines& leftOut,
                const Progress& progress);

/// Recommends the contender with the shortest description on the rows that they all have, measured
/// on the scale of errors of the first.
void recommendAmong(std::vector<int> contenders, Findings& findings, const FormulaTable& table,
                    const Lines& leftOut);

} // namespace vitrine
