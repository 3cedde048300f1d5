#pragma once

#include "core/features/losses.h"
#include "core/formula/notation.h"
#include "core/kan/network.h"

namespace vitrine {

/// A model of a table as formulas, in the user's names and units.
struct ModelFormula {
    std::vector<std::string> variables;  ///< one for each feature
    std::vector<std::string> outputs;    ///< each a target, or the score of a class
    std::vector<Expression> expressions; ///< one for each output
    int splines = 0;                     ///< edges that are still unnamed curves

    /// "name = …", one to a line. Text puts names that are not plain words in backticks.
    std::string printed(Language language, int digits = 0) const;
};

/// Features on the model's scale → the values of a formula's variables.
Matrix variablesFrom(Matrix features, const Encoding& encoding);

/// Throws if the formula would be too long to read.
ModelFormula formulaOf(const KanNetwork& network, const Encoding& encoding);

/// Nothing if it would be too long, or if an edge is still a spline.
std::optional<ModelFormula> closedFormOf(const KanNetwork& network, const Encoding& encoding);
/// The test scores of the formula with its constants rounded; none while it has splines.
Scores roundedScores(const ModelFormula& formula, int digits, const Encoding& encoding,
                     const Examples& test);

} // namespace vitrine
