#pragma once

#include "core/features/encoding.h"
#include "core/formula_model/commands.h"
#include "core/numeric/scores.h"
#include "core/run/command.h"
#include "core/run/run_spec.h"
#include "core/search/findings.h"

#include <memory>

namespace vitrine {

/// A table's rows as values of a formula run's variables.
struct FormulaRows {
    /// Every row that has a target, those left out too, in the file's order; of a huge table, an
    /// even sample. A gap is NaN.
    Measurements all;
    std::vector<int> lines;    ///< of each row, in its file
    std::vector<bool> leftOut; ///< by the user

    /// The rows that have a value for each of these variables, those left out too.
    std::vector<int> completeIn(const std::vector<int>& variables) const;
};

/// All that is shown of a formula run. Formulas, rows and units share Findings::variables: those of
/// the table's inputs, then those of its spare columns, which only a typed fit can use.
struct FormulaSnapshot {
    Findings findings;
    int chosen = -1; ///< the candidate that the run predicts with; -1 if there are none
    std::map<std::string, FitFormula> requests; ///< behind the typed fits, by keyOf()
    /// Null if the table is missing or has changed. It is the same object until the rows change.
    std::shared_ptr<const FormulaRows> rows;
    std::vector<std::string> units; ///< of each variable; empty where it has none
    std::string targetUnit;
    std::vector<std::string> groupColumns; ///< that FitFormula::group can name
    std::vector<std::string> notes;
    std::optional<double> splineError; ///< for verdictOn()
    bool isSearching = false;          ///< a search has begun and not finished; it may be paused
    double progress = 0;               ///< of that search, from 0 to 1
    Encoding encoding;                 ///< whose features are the variables, unscaled
    int inputs = 0;                    ///< how many of its columns are the table's inputs
    Scores splineScores;
};

/// How to make a table's KAN that computes a formula: start the run, then apply the command.
struct KanRecipe {
    RunSpec spec;
    Command command;
};

/// The facet of a run of the preset "formula". See commands.h and formula_text.h. A search
/// ends by itself within the setting `seconds`, so its stretch has no telling length in steps.
class FormulaFacet {
public:
    static constexpr auto description = "a formula";

    virtual ~FormulaFacet() = default;

    virtual FormulaSnapshot formulas() const = 0;
    /// The same without reading the table, and so without its rows, notes and group columns.
    virtual FormulaSnapshot storedFormulas() const = 0;
    /// Throws if no KAN can compute that candidate.
    virtual KanRecipe asKan(int candidate) const = 0;
};

} // namespace vitrine
