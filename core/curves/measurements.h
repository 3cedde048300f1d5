#pragma once

#include "core/formula/expression.h"

#include <string>

namespace vitrine {

/// A column of labels, which the variables hold as indicators.
struct Category {
    std::string name;
    std::vector<std::string> levels;
    /// For each level, a formula of the variables that is 1 on its rows and 0 elsewhere.
    std::vector<Expression> indicators;
};

/// Complete rows, in the user's units: what a formula is fitted to.
struct Measurements {
    std::vector<std::string> variables;
    std::string target;
    Matrix x; ///< [rows, variables]
    std::vector<double> y;
    std::vector<double> errors = {}; ///< the standard error of each y; empty if there are none
    std::vector<Category> categories = {};

    int rows() const { return x.rows; }
    /// The variables that are not indicators.
    std::vector<int> numericVariables() const;
    Measurements withRows(std::span<const int> chosen) const;
    /// All the rows if there are at most `most`, and otherwise that many at random.
    Measurements sampled(int most) const;
};

} // namespace vitrine
