#pragma once

#include "core/exports/model_formula.h"
#include "core/table_models/table_predictor.h"

namespace vitrine {

/// The prediction for one row.
struct WhatIf {
    std::vector<std::string> lines;   ///< one for each target, or for each likely class
    std::vector<std::string> outside; ///< the inputs that lie beyond the training rows
    Matrix features;
};

WhatIf whatIf(const TablePredictor& model, const std::vector<double>& values);

struct PredictionRequest {
    std::string source;
    SettingValues settings = {};        ///< of fileSettings(), where this file needs its own
    std::vector<std::string> keep = {}; ///< columns to copy beside the predictions
    std::optional<double> level = {};   ///< of the intervals; 0.9 unless given
};

struct Predictions {
    /// A line for each row of the table: its predictions, whether any input lay outside the
    /// training range or was missing, the row's line in its file, each class's probability or the
    /// ends of its interval if the model has one, and the kept columns.
    std::string csv;
    std::vector<std::string> notes;
};

Predictions predictFor(const TablePredictor& model, const PredictionRequest& request,
                       const Progress& progress = {});

/// The scores of a formula on a table's test rows, with its constants rounded.
Scores roundedScores(const ModelFormula& formula, int digits, const TableData& data);

} // namespace vitrine
