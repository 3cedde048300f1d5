#include "core/formula/tidy.h"

#include "core/base/text.h"
#include "core/formula/nice_number.h"
#include "core/formula/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

double leadingCoefficient(const Expression& expression)
{
    return splitCoefficient(partsOf(expression, Kind::Sum).front()).first;
}

/// The expression over its leading coefficient, which so becomes exactly ±1.
Expression dividedBy(const Expression& expression, double divisor)
{
    auto terms = partsOf(expression, Kind::Sum);
    for (auto& term : terms) {
        auto [coefficient, rest] = splitCoefficient(term);
        term = affine(coefficient / divisor, std::move(rest));
    }
    return sum(std::move(terms));
}

std::pair<Expression, double> splitConstant(const Expression& expression)
{
    auto terms = partsOf(expression, Kind::Sum);
    const double constant = terms.back().is(Kind::Number) ? terms.back().value : 0;
    terms.resize(terms.size() - (constant != 0 ? 1 : 0));
    return {sum(std::move(terms)), constant};
}

Expression normalPower(const Expression& node)
{
    const auto [base, p] = splitExponent(node);
    const double lead = leadingCoefficient(base);
    const double factor = p == std::round(p) ? lead : std::abs(lead);
    const double outside = std::pow(factor, p);
    // A sum that already has a 1 in it, such as 1 + kx, is as simple as it gets.
    if (p == 1 || !std::isnormal(outside) || std::abs(splitConstant(base).second) == 1) {
        return node;
    }
    return affine(outside, power(dividedBy(base, factor), number(p)));
}

Expression normalExponential(const Expression& argument)
{
    std::vector<Expression> factors;
    std::vector<Expression> inside;
    for (const auto& term : partsOf(argument, Kind::Sum)) {
        if (const auto [coefficient, rest] = splitCoefficient(term);
            rest.is(1.0) && std::abs(coefficient) < 100) {
            factors.push_back(number(std::exp(coefficient)));
        } else if (rest.is(Builtin::Log)) {
            factors.push_back(power(rest.operands[0], number(coefficient)));
        } else {
            inside.push_back(term);
        }
    }
    factors.push_back(call(Builtin::Exp, sum(std::move(inside))));
    return product(std::move(factors));
}

/// sin(u + φ), with u's leading coefficient positive and φ within an eighth of a turn of zero.
Expression normalSine(const Expression& argument, double extraPhase)
{
    constexpr double quarter = std::numbers::pi / 2;
    const auto [u, constant] = splitConstant(argument);
    const double sign = leadingCoefficient(u) < 0 ? -1 : 1;
    const double quarters = std::round(sign * constant / quarter);
    const int turn = static_cast<int>(std::fmod(quarters + sign * extraPhase, 4) + 4) % 4;
    const auto angle = sum({affine(sign, u), number(sign * constant - quarters * quarter)});
    return affine(turn < 2 ? sign : -sign,
                  call(turn % 2 == 0 ? Builtin::Sin : Builtin::Cos, angle));
}

Expression normalCall(const Expression& node)
{
    const auto& argument = node.operands[0];
    const double lead = leadingCoefficient(argument);
    switch (node.builtin()) {
    case Builtin::Exp:
        return normalExponential(argument);
    case Builtin::Sin:
    case Builtin::Cos:
        return normalSine(argument, node.is(Builtin::Cos) ? 1 : 0);
    case Builtin::Abs:
        return affine(std::abs(lead), call(Builtin::Abs, dividedBy(argument, lead)));
    case Builtin::Tan:
    case Builtin::Tanh:
    case Builtin::Arcsin:
    case Builtin::Arctan:
    case Builtin::Arctanh:
    case Builtin::Sinh:
        return lead < 0 ? affine(-1, call(node.builtin(), affine(-1, argument))) : node;
    default:
        return node;
    }
}

/// log(k·u) = log k + log u, which saves a constant where the logarithm is one term among others.
Expression withPlainLogarithms(const Expression& node)
{
    auto terms = node.operands;
    for (auto& term : terms) {
        if (const auto [coefficient, rest] = splitCoefficient(term); rest.is(Builtin::Log)) {
            const double lead = std::abs(leadingCoefficient(rest.operands[0]));
            term =
                affine(coefficient, sum({number(std::log(lead)),
                                         call(Builtin::Log, dividedBy(rest.operands[0], lead))}));
        }
    }
    return sum(std::move(terms));
}

Expression normalNode(Expression node)
{
    if (node.is(Kind::Sum) && node.operands.back().is(Kind::Number)) {
        return withPlainLogarithms(node);
    }
    return node.is(Kind::Power) ? normalPower(node) : node.is(Kind::Call) ? normalCall(node) : node;
}

int countIn(const Notation& notation, int perLeaf)
{
    const int parts = static_cast<int>(notation.parts.size());
    int count = parts == 0                                  ? perLeaf
                : notation.kind == Notation::Kind::Brackets ? 0
                                                            : std::max(1, parts - 1);
    for (const auto& part : notation.parts) {
        const bool subtracted =
            notation.kind == Notation::Kind::Terms && part.kind == Notation::Kind::Negative;
        count += countIn(part, perLeaf) - (subtracted ? 1 : 0);
    }
    return count;
}

Expression factoredSum(Expression node)
{
    if (!node.is(Kind::Sum)) {
        return node;
    }
    std::vector<Expression> outside;
    const auto shorten = [&](const Expression& common) {
        auto terms = node.operands;
        for (auto& term : terms) {
            term = product({term, power(common, number(-1))});
        }

        const auto inside = sum(std::move(terms));
        if (inside.is(Kind::Sum) && complexityOf(inside) < complexityOf(node) - 2 &&
            operationCount(inside) + operationCount(common) + 1 <= operationCount(node)) {
            outside.push_back(common);
            node = inside;
        }
    };
    for (const auto& term : std::vector(node.operands)) {
        for (const auto& factor : partsOf(splitCoefficient(term).second, Kind::Product)) {
            if (!factor.is(Kind::Number)) {
                shorten(factor);
            }
        }
    }
    if (!outside.empty()) {
        shorten(number(std::abs(leadingCoefficient(node))));
    }
    outside.push_back(node);
    return product(std::move(outside));
}

double roundedTo(double value, int digits)
{
    return parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

/// -1/(1 - u) reads better as 1/(u - 1).
Expression withoutLeadingMinus(Expression node)
{
    if (!node.is(Kind::Product) || splitCoefficient(node).first > 0) {
        return node;
    }
    for (auto& factor : node.operands) {
        const auto [base, p] = splitExponent(factor);
        if (base.is(Kind::Sum) && std::abs(std::fmod(p, 2)) == 1 &&
            std::ranges::any_of(base.operands, [](const Expression& term) {
                return splitCoefficient(term).first < 0;
            })) {
            factor = power(affine(-1, base), number(p));
            return affine(-1, product(node.operands));
        }
    }
    return node;
}

void collectNumbers(Expression& expression, std::vector<double*>& numbers)
{
    if (expression.is(Kind::Number)) {
        numbers.push_back(&expression.value);
    }
    for (auto& operand : expression.operands) {
        collectNumbers(operand, numbers);
    }
}

} // namespace

Expression normalised(const Expression& expression)
{
    return transformed(expression, normalNode);
}

Expression tidied(const Expression& expression, const Matrix& rows)
{
    constexpr double tolerance = 1e-11;
    const auto values = evaluate(expression, rows);
    double size = 0;
    for (const double value : values) {
        size += std::isfinite(value) ? std::abs(value) / rows.rows : 0;
    }
    auto result = normalised(expression);
    const auto agrees = [&] {
        for (int r = 0; r < rows.rows; ++r) {
            if (std::isfinite(values[r]) &&
                !(std::abs(evaluate(result, rows.row(r)).value - values[r]) <=
                  tolerance * (std::abs(values[r]) + size))) {
                return false;
            }
        }
        return true;
    };
    for (int pass = 0; pass < 2 && size > 0; ++pass) {
        std::vector<double*> numbers;
        collectNumbers(result, numbers);
        for (double* value : numbers) {
            const double was = std::exchange(*value, 0);
            if (agrees()) {
                continue;
            }
            std::vector<double> neater;
            std::ranges::transform(niceNumbersNear(was, 1e-8 * std::abs(was)),
                                   std::back_inserter(neater), &NiceNumber::value);
            neater.push_back(roundedTo(was, 8));
            const auto fits = [&](double other) { return (*value = other) == was || agrees(); };
            *value = std::ranges::any_of(neater, fits) ? *value : was;
        }
        result = normalised(result);
    }
    return result;
}

Expression rounded(const Expression& expression, int digits)
{
    auto result = expression;
    std::vector<double*> numbers;
    collectNumbers(result, numbers);
    for (double* value : numbers) {
        if (digits > 0 && !niceForm(*value)) {
            *value = roundedTo(*value, digits);
        }
    }
    return transformed(result, std::identity());
}

Expression factored(const Expression& expression)
{
    return transformed(
        expression, [](const Expression& node) { return withoutLeadingMinus(factoredSum(node)); });
}

int operationCount(const Expression& expression)
{
    return countIn(notationOf(expression), 0);
}

int complexityOf(const Expression& expression)
{
    return complexityOf(notationOf(expression));
}

int complexityOf(const Notation& notation)
{
    return countIn(notation, 1);
}

} // namespace vitrine
