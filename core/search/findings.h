#pragma once

#include "core/search/simplifying.h"

namespace vitrine {

/// How a formula does on rows that its constants were not fitted to.
struct HeldOutScore {
    int rows = 0;
    bool isCrossValidated = false;
    double r2 = NAN;
    double rmse = NAN;
    /// The share of the variation that it leaves, on the search's scale of errors.
    double error = NAN;
    double typicalError = NAN; ///< the same, if every row were off as far as the median one
};

struct Candidate {
    Fit fit;
    int size = 0;               ///< the numbers, variables and operations in it
    int digits = 0;             ///< that its constants need, to keep its score
    double structureLength = 0; ///< in nats, without its free constants
    double length = 0;          ///< in nats, with them and with its errors
    bool typed = false;         ///< it is the user's own
    bool leavesNoise = false;   ///< its residuals show no pattern
    /// While the search goes on, only its errors are set, and are those of the fitted rows.
    HeldOutScore score = {};
    std::vector<SnappedNumber> snapped = {};
};

/// Another law that the data cannot tell from the recommended one, and where they differ most.
struct Rival {
    int candidate = 0;
    std::vector<double> inputs; ///< a value for each variable
    double recommendedValue = 0;
    double rivalValue = 0;
};

/// Where a search stands.
struct Findings {
    std::vector<std::string> variables;
    std::string target;
    std::vector<Candidate> candidates = {}; ///< the smallest first
    int recommended = -1;
    std::optional<Rival> rival = {};
    double seconds = 0;
    bool finished = false;
};

/// With its constants as numbers, to the digits that it needs.
std::string textOf(const Candidate& candidate, const std::vector<std::string>& variables,
                   Language language = Language::Text);

/// A few sentences on how far to trust one candidate. `splineError` is HeldOutScore::error for a
/// spline model, if one was fitted.
std::string verdictOn(const Findings& findings, int candidate,
                      std::optional<double> splineError = {});

} // namespace vitrine
