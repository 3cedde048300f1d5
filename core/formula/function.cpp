#include "core/formula/function.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

using Freedom = Function::Freedom;
using Poles = Function::Poles;

constexpr Interval positive{Function::poleGap, Function::unbounded};
constexpr Interval withinOne{-1 + 1e-12, 1 - 1e-12};

double sign(double x)
{
    return x == 0 ? 0 : std::copysign(1, x);
}

Function wholePower(int n, int complexity)
{
    const auto tangent = [n](double x) {
        const double base = n > 0 ? x : 1 / x;
        double lower = 1; // base^(|n| - 1)
        for (int i = 1; i < std::abs(n); ++i) {
            lower *= base;
        }
        return Tangent{lower * base, n > 0 ? n * lower : n * lower * base * base};
    };
    const auto power = std::abs(n) == 1 ? "x" : fmt::format("x^{}", std::abs(n));
    const auto pattern = std::abs(n) == 1 ? "{0}" : fmt::format("{{0}}**{}", std::abs(n));
    return {.name = n > 0 ? power : "1/" + power,
            .pattern = n > 0 ? pattern : "1/" + pattern,
            .complexity = complexity,
            .freedom = n == 1 ? Freedom::None : Freedom::Shift,
            .unguarded = tangent,
            .poles = n > 0 ? Poles::None : Poles::AtZero};
}

Function halfPower(const char* name, const char* pattern, double p, int complexity)
{
    const auto tangent = [p](double x) {
        const double root = std::sqrt(x);
        const double value = p < 0 ? 1 / root : p > 1 ? x * root : root;
        return Tangent{value, p * value / x};
    };
    return {name, pattern, complexity, Freedom::Shift, tangent, positive};
}

Tangent exponential(double x)
{
    const double value = std::exp(x);
    return {value, value};
}

Tangent hyperbolicTangent(double x)
{
    const double value = std::tanh(x);
    return {value, 1 - value * value};
}

Tangent tangent(double x)
{
    const double value = std::tan(x);
    return {value, 1 + value * value};
}

Tangent gaussian(double x)
{
    const double value = std::exp(-x * x);
    return {value, -2 * x * value};
}

std::vector<Function> allFunctions()
{
    using T = Tangent;
    return {
        {"0", "0*{0}", 0, Freedom::None, [](double) { return T{}; }},
        wholePower(1, 1),
        wholePower(2, 2),
        wholePower(-1, 2),
        halfPower("sqrt", "sqrt{0}", 0.5, 2),
        {"exp", "exp{0}", 2, Freedom::Rate, exponential, {-Function::unbounded, 60}},
        {"log", "log{0}", 2, Freedom::Shift, [](double x) { return T{std::log(x), 1 / x}; },
         positive},
        {"sin", "sin{0}", 2, Freedom::Both, [](double x) { return T{std::sin(x), std::cos(x)}; }},
        {"cos", "cos{0}", 2, Freedom::Both, [](double x) { return T{std::cos(x), -std::sin(x)}; }},
        wholePower(3, 3),
        wholePower(-2, 3),
        halfPower("1/sqrt(x)", "1/sqrt{0}", -0.5, 3),
        {"abs", "abs{0}", 3, Freedom::Shift, [](double x) { return T{std::abs(x), sign(x)}; }},
        {"sgn", "sign{0}", 3, Freedom::Shift, [](double x) { return T{sign(x), 0}; }},
        {"tanh", "tanh{0}", 3, Freedom::Both, hyperbolicTangent},
        {"gaussian", "exp(-{0}**2)", 3, Freedom::Both, gaussian},
        wholePower(4, 4),
        wholePower(-3, 4),
        halfPower("x^1.5", "{0}**(3/2)", 1.5, 4),
        {.name = "tan",
         .pattern = "tan{0}",
         .complexity = 4,
         .unguarded = tangent,
         .poles = Poles::AtOddRightAngles},
        {"arctan", "arctan{0}", 4, Freedom::Both,
         [](double x) { return T{std::atan(x), 1 / (1 + x * x)}; }},
        {"arcsin", "arcsin{0}", 4, Freedom::Both,
         [](double x) { return T{std::asin(x), 1 / std::sqrt(1 - x * x)}; }, withinOne},
        {"arccos", "arccos{0}", 4, Freedom::Both,
         [](double x) { return T{std::acos(x), -1 / std::sqrt(1 - x * x)}; }, withinOne},
        {"arctanh", "arctanh{0}", 4, Freedom::Both,
         [](double x) { return T{std::atanh(x), 1 / (1 - x * x)}; }, withinOne},
        wholePower(5, 5),
        wholePower(-4, 5),
        wholePower(-5, 5),
    };
}

std::string signedTerm(double value)
{
    return value == 0 ? "" : fmt::format(" {} {:.3g}", value < 0 ? '-' : '+', std::abs(value));
}

} // namespace

Tangent Function::operator()(double u) const
{
    double inside = std::clamp(u, domain.low, domain.high);
    if (poles == Poles::AtZero && std::abs(inside) < poleGap) {
        inside = poleGap;
    }
    const auto result = unguarded(inside);
    return {result.value, inside == u ? result.slope : 0};
}

bool Function::covers(Interval arguments) const
{
    const auto branch = [](double u) { return std::floor(u / std::numbers::pi + 0.5); };
    return domain.contains(arguments.low) && domain.contains(arguments.high) &&
           !(poles == Poles::AtZero && arguments.contains(0)) &&
           !(poles == Poles::AtOddRightAngles && branch(arguments.low) != branch(arguments.high));
}

const Functions& functionLibrary()
{
    static const auto library = [] {
        Functions functions;
        for (auto& function : allFunctions()) {
            functions.push_back(std::make_shared<const Function>(std::move(function)));
        }
        return functions;
    }();
    return library;
}

FunctionPtr findFunction(const std::string& name)
{
    std::vector<std::string> names;
    for (const auto& function : functionLibrary()) {
        if (function->name == name) {
            return function;
        }
        names.push_back(function->name);
    }
    throw Error(R"(There is no function "{}". The library has: {}.)", name, fmt::join(names, ", "));
}

bool SymbolicCurve::covers(Interval x) const
{
    const auto [low, high] = std::minmax({a * x.low + b, a * x.high + b});
    return function->covers({low, high});
}

SymbolicCurve SymbolicCurve::ofUnscaled(double offset, double scale) const
{
    return {function, a / scale, b - a * offset / scale, c, d};
}

std::string SymbolicCurve::text(const std::string& variable) const
{
    if (function->name == "0") {
        return fmt::format("{:.3g}", d);
    }
    if (function->name == "x") {
        return fmt::format("{:.3g}·{}{}", c * a, variable, signedTerm(c * b + d));
    }
    std::string pattern;
    for (const char c : function->pattern) {
        if (c == '*' && pattern.ends_with('*')) {
            pattern.back() = '^';
        } else {
            pattern += c;
        }
    }
    const auto argument = fmt::format("({:.3g}·{}{})", a, variable, signedTerm(b));
    const auto body = fmt::format(fmt::runtime(pattern), argument);
    return fmt::format("{:.3g}{}{}", c, body.starts_with("1/") ? body.substr(1) : "·" + body,
                       signedTerm(d));
}

} // namespace vitrine
