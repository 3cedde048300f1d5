#pragma once

#include "core/features/encoding.h"
#include "core/numeric/scores.h"

#include <cstdint>

namespace vitrine {

/// What a model should give for some rows.
struct Responses {
    Matrix actual;  ///< [rows, targets] in the user's units, or the index of each row's class
    Matrix targets; ///< the same on the model's scale
    std::vector<double> weights; ///< about 1, and higher for surer rows
    /// Equal for rows that lack the same inputs, and 0 for complete ones.
    std::vector<std::uint64_t> gapPatterns;
};

/// Some rows, ready for a model.
struct Examples : Responses {
    Matrix features;
};

/// How a model's outputs are judged while it learns.
struct Loss {
    bool classifies = false;
    /// Rows far off the fit count for little (Cauchy's loss).
    bool robust = false;

    /// Σ weight · squared error, or Σ weight · 2 · cross-entropy.
    double total(const Matrix& outputs, const Matrix& targets,
                 std::span<const double> weights) const;
    /// total() divided by this is the mean squared error, or the mean cross-entropy.
    double totalOverMean(std::span<const double> weights, int outputs) const;
    /// Of that mean, by each output.
    Matrix slopesOfMean(const Matrix& outputs, const Matrix& targets,
                        std::span<const double> weights) const;
    /// That mean, with weightsAt().
    double mean(const Matrix& outputs, const Responses& responses) const;
    /// The rows' own weights, lowered where a gap costs precision, and for outliers if the loss is
    /// robust.
    std::vector<double> weightsAt(const Matrix& outputs, const Responses& responses) const;
};

/// Each row becomes exp(row) / Σ exp(row).
Matrix softmaxRows(Matrix logits);

/// PREFIX_accuracy, or PREFIX_rmse and PREFIX_r2 in the user's units. Several targets get one of
/// each too, under their names; their RMSE is pooled and their R² averaged. No rows give
/// no scores.
Scores scoresOf(const std::string& prefix, const Encoding& encoding, const Matrix& predicted,
                const Matrix& actual);

} // namespace vitrine
