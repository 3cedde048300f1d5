#pragma once

#include "core/exports/fit_text.h"
#include "core/formula_model/formula_facet.h"

namespace vitrine {

enum class FormulaFormat {
    Text, ///< "y = 2.5*x + 1", with the digits that it needs
    TextWithNames,
    Latex,
    LatexWithNames,
    Python, ///< a source file, with a function `predict`
    C,
    /// Cells between tabs, to paste at A1: a row of names, and a row with the inputs and the
    /// formula.
    Spreadsheet,
    /// The constants, with their errors and intervals.
    ConstantsText,
    ConstantsLatex,
    ConstantsCells,
};

/// Throws why it failed, if it did.
void requireConverged(const Fit& fit);

/// With its constants by name.
std::string textWithNames(const Formula& formula, const std::vector<std::string>& variables,
                          Language language = Language::Text);

/// Tells a candidate from the others, and stays the same when it is refitted.
std::string keyOf(const Candidate& candidate, const std::vector<std::string>& variables);

/// A fit that failed has no numbers: its text and LaTeX have names, and its code and cells throw.
std::string exported(const FormulaSnapshot& formulas, int candidate, FormulaFormat format);

/// The columns that the exported code's `predict` takes: the table's inputs, and any spare ones
/// that the formula uses.
Encoding codeEncoding(const FormulaSnapshot& formulas, int candidate);

/// Under the keys of a run's scores. There are none while the search goes on.
Scores scoresOf(const HeldOutScore& score);

} // namespace vitrine
