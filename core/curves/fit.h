#pragma once

#include "core/base/progress.h"
#include "core/curves/formula.h"
#include "core/curves/weighting.h"

#include <optional>

namespace vitrine {

/// A formula with its fitted constants, and how sure they are. It predicts without its data.
struct Fit {
    Formula formula;
    Weighting weighting = {};
    int rows = 0;
    bool converged = false;
    /// Why the constants, or some of them, are not to be trusted; empty if they are.
    std::string problem = {};
    /// [constants, constants], scaled by the residuals. It is 0 for fixed constants.
    Matrix covariance = {};
    /// The constants that the data cannot tell apart from others, or says nothing of.
    std::vector<int> undetermined = {};

    double rss = 0;         ///< Σ residual², without weights
    double weightedRss = 0; ///< χ², if the weights come from the rows' errors
    double aicc = 0;        ///< NaN if the rows are too few
    double r2 = 0;          ///< on the rows that were fitted

    int degreesOfFreedom() const;
    /// In the target's units, or with weights as a multiple of what they lead one to expect.
    double residualDeviation() const;

    /// These are NaN for a constant that is fixed or undetermined, and if the fit failed.
    double standardError(int constant) const;
    Interval interval(int constant, double level = 0.95) const;
    double correlation(int first, int second) const;
};

/// A formula's values on some rows, with the half-widths of two intervals about each.
struct Bands {
    std::vector<double> values;
    std::vector<double> confidence; ///< for the curve itself
    std::vector<double> prediction; ///< for a new row; NaN if the weights came from errors
};

Bands bandsAt(const Fit& fit, const Matrix& x, double level = 0.95);

/// Needs no starting values, and starts from those that the constants have. Throws if there are
/// fewer rows than free constants, or if the formula is undefined on a row whatever its constants.
Fit fitFormula(const Formula& formula, const Measurements& data, const Weighting& weighting = {},
               const Progress& progress = {});

/// The nearest minimum to the constants' values, under weights that may depend on it.
Formula refitted(Formula formula, const Measurements& data, const Weighting& weighting,
                 double tolerance, bool* converged = nullptr);

/// The statistics of a formula whose constants have been fitted.
Fit assessed(Formula formula, const Measurements& data, const Weighting& weighting,
             bool converged = true);

/// Each row as predicted with constants that were refitted without it, in up to ten folds.
std::vector<double> crossValidated(const Fit& fit, const Measurements& data);

/// The fewest significant digits, from three, with which the formula fits as well as with all.
int digitsToKeep(const Fit& fit, const Measurements& data);

} // namespace vitrine
