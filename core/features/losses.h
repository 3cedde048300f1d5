#pragma once

#include "core/features/encoding.h"
#include "core/numeric/scores.h"

namespace vitrine {

/// Some rows, ready for a model.
struct Examples {
    Matrix features;
    Matrix actual;  ///< [rows, targets] in the user's units, or the index of each row's class
    Matrix targets; ///< the same on the model's scale
    std::vector<double> weights; ///< about 1, and higher for surer rows
};

/// How a model's outputs are judged while it learns.
struct Loss {
    bool classifies = false;
    /// Rows far off the fit count for little (Cauchy's loss).
    bool robust = false;

    /// Σ weight · squared error, or Σ weight · 2 · cross-entropy.
    double total(const Matrix& outputs, const Matrix& targets,
                 std::span<const double> weights) const;
    /// For comparing states on the validation rows.
    double mean(const Matrix& outputs, const Examples& examples) const;
    /// The rows' own weights, lowered for outliers if the loss is robust.
    std::vector<double> weightsAt(const Matrix& outputs, const Examples& examples) const;
};

/// Each row becomes exp(row) / Σ exp(row).
Matrix softmaxRows(Matrix logits);

/// PREFIX_accuracy, or PREFIX_rmse and PREFIX_r2 in the user's units. Several targets get one of
/// each too, under their names; their RMSE is pooled and their R² averaged.
Scores scoresOf(const std::string& prefix, const Encoding& encoding, const Matrix& predicted,
                const Matrix& actual);

} // namespace vitrine
