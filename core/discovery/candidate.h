#pragma once

#include "core/formula/expression.h"
#include "core/run/metrics.h"

#include <optional>
#include <string>

namespace vitrine {

struct ConstantReport {
    std::string name; ///< its letter, or where it stands
    double value = 0;
    double standardError = 0;
    /// Of a constant that was snapped: what it would be if left free. The error is then this one's.
    std::optional<double> freeValue = {};
};

struct Candidate {
    Expression expression;
    int complexity = 0;         ///< the numbers, variables and operations in it
    double validationError = 0; ///< the share of the validation rows' variation that it leaves

    double typicalError = 0; ///< the same share, if every row were off as far as the median one
    double length = 0;       ///< of its description together with its errors, in nats
    Scores scores = {};      ///< on the test rows
    std::vector<ConstantReport> constants = {};
    int typed = 0; ///< for a formula that the user typed, its number, from 1
};

/// Where a search stands.
struct Findings {
    std::string target;
    std::vector<std::string> variables;
    std::vector<Candidate> candidates; ///< the simplest first
    int recommended = -1;
    /// The same error and scores for a spline model, if no formula is near exact.
    std::optional<Candidate> splines;
    std::string verdict;
    std::vector<std::string> notes;
    double seconds = 0;
    bool finished = false;
};

} // namespace vitrine
