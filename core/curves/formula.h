#pragma once

#include "core/curves/measurements.h"
#include "core/formula/notation.h"
#include "core/numeric/statistics.h"

#include <cmath>

namespace vitrine {

struct FormulaConstant {
    std::string name;
    double value = NAN; ///< NaN until it has a starting value
    bool fixed = false;
    Interval bounds{-INFINITY, INFINITY};
    /// A constant that varies by a category is several in a row, of one name. Each has its level's
    /// label and indicator.
    std::string level = {};
    Expression indicator = number(1);

    /// "k", or "k (steel)"
    std::string label() const { return level.empty() ? name : name + " (" + level + ')'; }
};

/// A formula of some variables, with named constants.
struct Formula {
    std::string name; ///< such as "Hill curve"; empty for most
    /// Constant i is constants[i] or, if that varies by a category, stands for all of its levels.
    Expression outline;
    std::vector<FormulaConstant> constants = {};

    std::vector<double> values() const;
    void setValues(std::span<const double> values);
    /// The indices of the constants that are not fixed.
    std::vector<int> freeConstants() const;

    /// What it computes: every level is spelled out, and each Constant has its value.
    Expression expression() const;
    /// The same as it is written with numbers, where 2·σ² or Top - Bottom becomes one number.
    Expression withNumbers() const;

    /// For showing. Constant i, where it stands by name, is variable `variables + i` of the
    /// notation: see symbolsOf(). With numbers, only those that vary by a category do.
    Notation notationWithNames(int variables) const;
    Notation notationWithNumbers(int variables, int digits) const;
};

/// The variables' names, then the constants'.
std::vector<std::string> symbolsOf(const Formula& formula, std::vector<std::string> variables);

/// Reads a formula in which each name that is not a variable is a constant. What stands before an
/// = is ignored. Throws if it uses no variable.
Formula parseWithConstants(const std::string& text, const std::vector<std::string>& variables);

/// The formula with a constant, at all of its levels, replaced. Those that go unused are dropped.
Formula withReplaced(Formula formula, int constant, const Expression& replacement);
Formula withoutUnusedConstants(Formula formula);

/// The same function, in which each wave has a positive amplitude and a phase from -π to π, as far
/// as those are free constants that stand nowhere else.
Formula withUsualPhases(Formula formula);

/// Gives a constant its own value at each of a category's levels.
Formula varyingBy(Formula formula, int constant, const Category& category);

/// Adds the constants of `part` to `whole`, under names that it and `taken` do not have yet, and
/// returns the outline of `part` in their terms.
Expression adopt(Formula& whole, const Formula& part, const std::vector<std::string>& taken);

} // namespace vitrine
