#pragma once

#include "core/base/progress.h"
#include "core/table_models/table_predictor.h"

namespace vitrine {

/// How a model of a table does, in the user's units.
struct TableResults {
    struct Rows {
        Matrix actual;
        Matrix predicted;
    };

    Encoding encoding;
    Rows train; ///< a sample of each
    Rows test;
    Scores scores; ///< none if there are no test rows
    /// The same scores for a linear model of the same features.
    Scores linearScores;
    /// For each input, its share of how far the outputs move when each is shuffled in turn.
    std::vector<double> importance;
};

TableResults resultsOf(const TablePredictor& model);

} // namespace vitrine
