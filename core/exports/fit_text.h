#pragma once

#include "core/curves/fit.h"

/// A fit's constants and statistics in words. Where it failed, or the rows do not determine a
/// constant, these say so in place of numbers.
namespace vitrine {

/// Whether the constant's value means anything.
bool isDetermined(const Fit& fit, int constant);

/// FormulaConstant::label(), for a LaTeX equation.
std::string latexLabel(const FormulaConstant& constant);

/// "Hill curve: EC50 = 1.52 ± 0.04, Hill = …"
std::string constantsLine(const Fit& fit);

/// Tables of the constants with their standard errors and 95% intervals: aligned, as a LaTeX
/// tabular, and as cells between tabs at full precision.
std::string constantsAsText(const Fit& fit);
std::string constantsAsLatex(const Fit& fit);
std::string constantsAsCells(const Fit& fit);

/// The lower triangle of the free constants' correlations; empty if there are none.
std::string correlationsAsText(const Fit& fit);

/// The loss, the rows, the residual deviation, χ² and AICc, as a label and a value for each.
std::vector<std::pair<std::string, std::string>> statisticsOf(const Fit& fit);

} // namespace vitrine
