#include "core/formula/builtin.h"

#include <array>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

struct Definition {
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
    {"sin", {}, std::sin, [](double x, double) { return std::cos(x); }},
    {"cos", {}, std::cos, [](double x, double) { return -std::sin(x); }},
    {"tan", {}, std::tan, [](double, double y) { return 1 + y * y; }},
    {"arcsin", "asin", std::asin, [](double x, double) { return 1 / std::sqrt(1 - x * x); }},
    {"arccos", "acos", std::acos, [](double x, double) { return -1 / std::sqrt(1 - x * x); }},
    {"arctan", "atan", std::atan, [](double x, double) { return 1 / (1 + x * x); }},
    {"sinh", {}, std::sinh, [](double x, double) { return std::cosh(x); }},
    {"cosh", {}, std::cosh, [](double x, double) { return std::sinh(x); }},
    {"tanh", {}, std::tanh, [](double, double y) { return 1 - y * y; }},
    {"arctanh", "atanh", std::atanh, [](double x, double) { return 1 / (1 - x * x); }},
    {"exp", {}, std::exp, [](double, double y) { return y; }},
    {"log", "ln", std::log, [](double x, double) { return 1 / x; }},
    {"abs", {}, std::fabs, [](double x, double) { return signOf(x); }},
    {"sign", "sgn", signOf, flat},
    {"step", "heaviside", [](double x) { return truth(x, x >= 0); }, flat},
    {"erf",
     {},
     std::erf,
     [](double x, double) { return 2 * std::numbers::inv_sqrtpi * std::exp(-x * x); }},
    {"max",
     {},
     [](double x) { return x < 0 ? 0 : x; },
     [](double x, double) { return truth(x, x > 0); }},
    {"min",
     {},
     [](double x) { return x > 0 ? 0 : x; },
     [](double x, double) { return truth(x, x < 0); }},
    {"is_positive", {}, [](double x) { return truth(x, x > 0); }, flat},
    {"is_not_negative", {}, [](double x) { return truth(x, x >= 0); }, flat},
    {"is_zero", {}, [](double x) { return truth(x, x == 0); }, flat},
}};

} // namespace

double valueOf(Builtin function, double x)
{
    return definitions[static_cast<int>(function)].value(x);
}

Tangent tangentOf(Builtin function, double x)
{
    const auto& definition = definitions[static_cast<int>(function)];
    const double value = definition.value(x);
    return {value, definition.slope(x, value)};
}

std::string_view nameOf(Builtin function)
{
    return definitions[static_cast<int>(function)].name;
}

std::optional<Builtin> findBuiltin(std::string_view name)
{
    for (int i = 0; i < static_cast<int>(Builtin::IsPositive) && !name.empty(); ++i) {
        if (name == definitions[i].name || name == definitions[i].otherName) {
            return static_cast<Builtin>(i);
        }
    }
    return std::nullopt;
}

} // namespace vitrine
