#pragma once

#include "core/run/command.h"

#include <map>

/// The edits of a formula run. docs/command-line.md lists their script forms. The search itself is
/// the run's training, and a candidate is an index into Findings::candidates.
namespace vitrine {

using ConstantValues = std::map<std::string, double>;

/// Fits a typed formula or a named curve to every row, lists it and chooses it.
struct FitFormula {
    static constexpr auto verb = "fit";
    std::string formula;
    std::string input = {};           ///< a named curve's x; needed if several inputs are numbers
    std::string weights = "ordinary"; ///< or "relative", "errors" or "robust"
    ConstantValues start = {};
    ConstantValues lower = {};
    ConstantValues upper = {};
    ConstantValues fixed = {};
    std::string group = {}; ///< a column, each of whose values gets a curve of its own
    /// The constants that differ between the groups; all that are free if it is empty.
    std::vector<std::string> separate = {};
};
VITRINE_COMMAND_ARGUMENTS(FitFormula, formula, input, weights, start, lower, upper, fixed, group,
                          separate)

/// Takes a typed fit off the list.
struct RemoveFit {
    static constexpr auto verb = "remove-fit";
    int candidate = 0;
};
VITRINE_COMMAND_ARGUMENTS(RemoveFit, candidate)

/// Makes a candidate the one that the run predicts with; -1 follows the recommended one.
struct ChooseFormula {
    static constexpr auto verb = "choose";
    int candidate = -1;
};
VITRINE_COMMAND_ARGUMENTS(ChooseFormula, candidate)

/// Refits every listed formula without the row on this line of the file.
struct LeaveOutRow {
    static constexpr auto verb = "leave-out";
    int line = 0;
};
VITRINE_COMMAND_ARGUMENTS(LeaveOutRow, line)

struct PutBackRow {
    static constexpr auto verb = "put-back";
    int line = 0;
};
VITRINE_COMMAND_ARGUMENTS(PutBackRow, line)

/// Ends a paused search with the best so far, so that its formulas get their final constants and
/// scores. Further training starts another search from them.
struct FinishSearch {
    static constexpr auto verb = "finish-search";
};

} // namespace vitrine
