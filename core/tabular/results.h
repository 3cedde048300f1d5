#pragma once

#include "core/base/progress.h"
#include "core/tabular/table_predictor.h"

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
    Scores scores;
    /// The same scores for a linear model of the same features.
    Scores linearScores;
    /// For each input, its share of how far the outputs move when each is shuffled in turn.
    std::vector<double> importance;
};

TableResults resultsOf(const TablePredictor& model);

/// The prediction for one row.
struct WhatIf {
    std::vector<std::string> lines;   ///< one for each target, or for each likely class
    std::vector<std::string> outside; ///< the inputs that lie beyond the training rows
    Matrix features;
};

WhatIf whatIf(const TablePredictor& model, const std::vector<double>& values);

/// One line for each row of the table: its predictions, then whether any input lay outside the
/// training range or was missing.
std::string predictionsCsv(const TablePredictor& model, const Table& table,
                           const Progress& progress = {});

} // namespace vitrine
