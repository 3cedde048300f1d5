#include "core/formula/function.h"

#include "core/base/error.h"
#include "core/formula/parser.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

using Freedom = Function::Freedom;
using Poles = Function::Poles;

constexpr Interval everywhere{-Function::unbounded, Function::unbounded};
constexpr Interval positive{Function::poleGap, Function::unbounded};
constexpr Interval withinOne{-1 + 1e-12, 1 - 1e-12};

Function builtin(Builtin function, int complexity, Freedom freedom, Interval domain = everywhere,
                 Poles poles = Poles::None)
{
    return {function == Builtin::Sign ? "sgn" : std::string(nameOf(function)),
            call(function, variable(0)),
            complexity,
            freedom,
            [function](double x) { return tangentOf(function, x); },
            domain,
            poles};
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
    const auto name = std::abs(n) == 1 ? "x" : fmt::format("x^{}", std::abs(n));
    return {.name = n > 0 ? name : "1/" + name,
            .formula = power(variable(0), number(n)),
            .complexity = complexity,
            .freedom = n == 1 ? Freedom::None : Freedom::Shift,
            .unguarded = tangent,
            .poles = n > 0 ? Poles::None : Poles::AtZero};
}

Function halfPower(const char* name, double p, int complexity)
{
    const auto tangent = [p](double x) {
        const double root = std::sqrt(x);
        const double value = p < 0 ? 1 / root : p > 1 ? x * root : root;
        return Tangent{value, p * value / x};
    };
    return {name,       power(variable(0), number(p)),
            complexity, Freedom::Shift,
            tangent,    {p > 0 ? 1e-30 : positive.low, positive.high}};
}

Tangent gaussian(double x)
{
    const double value = std::exp(-x * x);
    return {value, -2 * x * value};
}

Function typedFunction(const std::string& text)
{
    Vocabulary vocabulary{{"x"}};
    const auto formula = parseFormula(text, vocabulary);
    bool tests = false;
    transformed(formula, [&](Expression node) {
        tests = tests || (node.is(Expression::Kind::Call) && node.builtin() >= Builtin::IsPositive);
        return node;
    });
    if (formula.variables().empty() || tests) {
        throw Error("It must depend on x, and have no comparisons.");
    }
    if (const auto [base, p] = splitExponent(formula); base == variable(0) && p != std::round(p)) {
        return {text,
                formula,
                3,
                Freedom::Shift,
                [p = p](double x) { return Tangent{std::pow(x, p), p * std::pow(x, p - 1)}; },
                {p > 0 ? 0 : Function::poleGap * Function::poleGap, Function::unbounded},
                Poles::Unknown};
    }
    return {text,
            formula,
            3,
            Freedom::Both,
            [formula](double x) { return evaluate(formula, &x, 0); },
            everywhere,
            Poles::Unknown};
}

std::vector<Function> allFunctions()
{
    using enum Builtin;
    return {
        {"0", number(0), 0, Freedom::None, [](double) { return Tangent{}; }},
        wholePower(1, 1),
        wholePower(2, 2),
        wholePower(-1, 2),
        halfPower("sqrt", 0.5, 2),
        builtin(Exp, 2, Freedom::Rate, {-Function::unbounded, 80}),
        builtin(Log, 2, Freedom::Shift, positive),
        builtin(Sin, 2, Freedom::Both),
        builtin(Cos, 2, Freedom::Both),
        wholePower(3, 3),
        wholePower(-2, 3),
        halfPower("1/sqrt(x)", -0.5, 3),
        builtin(Abs, 3, Freedom::Shift),
        builtin(Sign, 3, Freedom::Shift),
        builtin(Tanh, 3, Freedom::Both),
        {"gaussian", call(Exp, product({number(-1), variable(0), variable(0)})), 3, Freedom::Both,
         gaussian},
        wholePower(4, 4),
        wholePower(-3, 4),
        halfPower("x^1.5", 1.5, 4),
        builtin(Tan, 4, Freedom::Both, everywhere, Poles::AtOddRightAngles),
        builtin(Arctan, 4, Freedom::Both),
        builtin(Arcsin, 4, Freedom::Both, withinOne),
        builtin(Arccos, 4, Freedom::Both, withinOne),
        builtin(Arctanh, 4, Freedom::Both, withinOne),
        wholePower(5, 5),
        wholePower(-4, 5),
        wholePower(-5, 5),
    };
}

} // namespace

Tangent Function::operator()(double u) const
{
    double inside = std::clamp(u, domain.low, domain.high);
    if (poles == Poles::AtZero && std::abs(inside) < poleGap) {
        inside = poleGap;
    }
    const auto result = unguarded(inside);
    if (poles == Poles::Unknown && !std::isfinite(result.value + result.slope)) {
        return {std::isfinite(result.value) ? result.value : 0, 0};
    }
    return {result.value, inside == u ? result.slope : 0};
}

bool Function::covers(Interval arguments) const
{
    if (poles == Poles::Unknown) {
        return std::ranges::all_of(evenlySpaced(arguments, 17),
                                   [&](double u) { return std::isfinite(unguarded(u).value); });
    }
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
    const auto& library = functionLibrary();
    if (const auto found = std::ranges::find(library, name, &Function::name);
        found != library.end()) {
        return *found;
    }
    try {
        return std::make_shared<const Function>(typedFunction(name));
    } catch (const Error& error) {
        throw Error(R"(There is no function "{}" in the library, and it is not a formula in x. {})",
                    name, error.what());
    }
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

Expression SymbolicCurve::of(const Expression& x) const
{
    return affine(c, substituted(function->formula, {affine(a, x, b)}), d);
}

} // namespace vitrine
