#pragma once

#include "core/formula/expression.h"

#include <string>

namespace vitrine {

constexpr int maxFormulaLength = 10'000;
constexpr int maxFormulaNesting = 50;

/// What the names in a formula stand for.
struct Vocabulary {
    /// Variable i is names[i]. A name that is not a plain word is written in `backticks`.
    std::vector<std::string> names = {};
    /// Whether an unknown name is added to `names`; otherwise it is an error.
    bool open = false;
    /// The number that variable i has where its text is the "quoted" one.
    std::function<double(int variable, const std::string& text)> valueOfText = {};
};

/// Reads + - * / ^ (or **), brackets, the built-in functions, sqrt, log10, pi and e, and the tests
/// < <= > >= == != with and, or and not. Errors name the place.
Expression parseFormula(std::string_view text, Vocabulary& vocabulary);

} // namespace vitrine
