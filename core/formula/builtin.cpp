#include "core/formula/builtin.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

using enum Builtin;

struct Definition {
    Builtin function;
    std::string_view name;
    std::string_view otherName;
    double (*value)(double x);
    double (*slope)(double x, double value);
};

double signOf(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

double flat(double /*x*/, double /*value*/)
{
    return 0;
}

double truth(double x, bool holds)
{
    return std::isnan(x) ? x : holds ? 1 : 0;
}

constexpr std::array<Definition, 21> definitions{{
    {Sin, "sin", "", std::sin, [](double x, double) { return std::cos(x); }},
    {Cos, "cos", "", std::cos, [](double x, double) { return -std::sin(x); }},
    {Tan, "tan", "", std::tan, [](double, double y) { return 1 + y * y; }},
    {Arcsin, "arcsin", "asin", std::asin,
     [](double x, double) { return 1 / std::sqrt(1 - x * x); }},
    {Arccos, "arccos", "acos", std::acos,
     [](double x, double) { return -1 / std::sqrt(1 - x * x); }},
    {Arctan, "arctan", "atan", std::atan, [](double x, double) { return 1 / (1 + x * x); }},
    {Sinh, "sinh", "", std::sinh, [](double x, double) { return std::cosh(x); }},
    {Cosh, "cosh", "", std::cosh, [](double x, double) { return std::sinh(x); }},
    {Tanh, "tanh", "", std::tanh, [](double, double y) { return 1 - y * y; }},
    {Arctanh, "arctanh", "atanh", std::atanh, [](double x, double) { return 1 / (1 - x * x); }},
    {Exp, "exp", "", std::exp, [](double, double y) { return y; }},
    {Log, "log", "ln", std::log, [](double x, double) { return 1 / x; }},
    {Abs, "abs", "", std::fabs, [](double x, double) { return signOf(x); }},
    {Sign, "sign", "sgn", signOf, flat},
    {Step, "step", "heaviside", [](double x) { return truth(x, x >= 0); }, flat},
    {Erf, "erf", "", std::erf,
     [](double x, double) { return 2 * std::numbers::inv_sqrtpi * std::exp(-x * x); }},
    {Max, "max", "", [](double x) { return x < 0 ? 0 : x; },
     [](double x, double) { return truth(x, x > 0); }},
    {Min, "min", "", [](double x) { return x > 0 ? 0 : x; },
     [](double x, double) { return truth(x, x < 0); }},
    {IsPositive, "is_positive", "", [](double x) { return truth(x, x > 0); }, flat},
    {IsNotNegative, "is_not_negative", "", [](double x) { return truth(x, x >= 0); }, flat},
    {IsZero, "is_zero", "", [](double x) { return truth(x, x == 0); }, flat},
}};
static_assert(std::ranges::is_sorted(definitions, {}, &Definition::function));

const Definition& definitionOf(Builtin function)
{
    return definitions[static_cast<int>(function)];
}

} // namespace

double valueOf(Builtin function, double x)
{
    return definitionOf(function).value(x);
}

Tangent tangentOf(Builtin function, double x)
{
    const auto& definition = definitionOf(function);
    const double value = definition.value(x);
    return {value, definition.slope(x, value)};
}

std::string_view nameOf(Builtin function)
{
    return definitionOf(function).name;
}

std::optional<Builtin> findBuiltin(std::string_view name)
{
    for (const auto& known : definitions) {
        const bool isTest = known.function == IsPositive || known.function == IsNotNegative ||
                            known.function == IsZero;
        if (!isTest && !name.empty() && (name == known.name || name == known.otherName)) {
            return known.function;
        }
    }
    return std::nullopt;
}

} // namespace vitrine
