#pragma once

#include "core/formula/expression.h"

#include <string>

namespace vitrine {

/// A formula as it is written down: with fractions, roots, minus signs and the brackets it needs.
/// The printers and the window's typesetter all start from this.
struct Notation {
    enum class Kind {
        Number,   ///< `text` holds its digits
        Variable, ///< by `index`
        Pi,
        Terms, ///< added up; a Negative part after the first is subtracted
        Negative,
        Factors,
        Fraction, ///< numerator, denominator
        Power,    ///< base, exponent
        Root,
        Call, ///< of the function named `text`
        Brackets,
    };

    Kind kind = Kind::Number;
    std::vector<Notation> parts = {};
    std::string text = {};
    int index = 0;
};

/// With `digits` 0, numbers keep their full precision.
Notation notationOf(const Expression& expression, int digits = 0);

/// Text reads back through parseFormula(); Python uses NumPy's bare function names.
enum class Language { Text, Python, C, Latex };

/// `names` are written as they are, except in LaTeX, where they are escaped.
std::string printed(const Notation& notation, Language language,
                    const std::vector<std::string>& names);

inline std::string printed(const Expression& expression, Language language,
                           const std::vector<std::string>& names, int digits = 0)
{
    return printed(notationOf(expression, digits), language, names);
}

std::string latexName(std::string_view name);

/// As parseFormula() reads them: in backticks unless they are plain words.
std::vector<std::string> quotedNames(std::vector<std::string> names);

/// Distinct identifiers that Python and C both accept. A name that is one already stays as it is.
std::vector<std::string> identifiersFor(const std::vector<std::string>& names);

} // namespace vitrine
