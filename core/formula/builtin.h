#pragma once

#include <optional>
#include <string_view>

namespace vitrine {

struct Tangent {
    double value = 0;
    double slope = 0;
};

/// The functions that formulas are written in. The last three are tests that give 1 or 0.
/// Max and Min take two arguments; given one, they compare it with 0.
enum class Builtin {
    Sin,
    Cos,
    Tan,
    Arcsin,
    Arccos,
    Arctan,
    Sinh,
    Cosh,
    Tanh,
    Arctanh,
    Exp,
    Log,
    Abs,
    Sign,
    Step,
    Erf,
    Max,
    Min,
    IsPositive,
    IsNotNegative,
    IsZero,
};

/// NaN outside the function's domain.
double valueOf(Builtin function, double x);
Tangent tangentOf(Builtin function, double x);

inline bool takesTwoArguments(Builtin function)
{
    return function == Builtin::Max || function == Builtin::Min;
}

/// As NumPy spells it.
std::string_view nameOf(Builtin function);
/// Also takes other usual spellings, such as asin and ln.
std::optional<Builtin> findBuiltin(std::string_view name);

} // namespace vitrine
