#pragma once

#include "core/tabular/table_predictor.h"

namespace vitrine {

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
