#include "core/formula/expression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

bool precedes(const Expression& a, const Expression& b)
{
    if (a.kind != b.kind || a.index != b.index || a.value != b.value) {
        return std::tie(a.kind, a.index, a.value) < std::tie(b.kind, b.index, b.value);
    }
    return std::ranges::lexicographical_compare(a.operands, b.operands, precedes);
}

using Weighted = std::vector<std::pair<Expression, double>>;

/// Adds up the weights of equal parts, and orders the parts by the variables that they start with.
Weighted collected(Weighted parts)
{
    const auto leading = [](const Expression& whole) {
        const auto* part = &whole;
        while (part->is(Kind::Power) || part->is(Kind::Product)) {
            part = &part->operands.front();
        }
        return std::pair(part->kind, part->index);
    };
    std::ranges::stable_sort(parts, [&](const auto& a, const auto& b) {
        return leading(a.first) != leading(b.first) ? leading(a.first) < leading(b.first)
                                                    : precedes(a.first, b.first);
    });
    Weighted merged;
    for (auto& part : parts) {
        if (!merged.empty() && merged.back().first == part.first) {
            merged.back().second += part.second;
        } else {
            merged.push_back(std::move(part));
        }
    }
    std::erase_if(merged, [](const auto& part) { return part.second == 0; });
    return merged;
}

Expression joined(Kind kind, std::vector<Expression> operands)
{
    if (operands.size() > 1) {
        return {kind, 0, 0, std::move(operands)};
    }
    return operands.empty() ? number(kind == Kind::Sum ? 0 : 1) : std::move(operands.front());
}

void collectIndices(const Expression& node, Kind kind, std::vector<int>& found)
{
    if (node.is(kind)) {
        found.push_back(node.index);
    }
    for (const auto& operand : node.operands) {
        collectIndices(operand, kind, found);
    }
}

std::vector<int> indicesOf(const Expression& expression, Kind kind)
{
    std::vector<int> found;
    collectIndices(expression, kind, found);
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

} // namespace

int Expression::nodeCount() const
{
    return std::transform_reduce(operands.begin(), operands.end(), 1, std::plus(),
                                 std::mem_fn(&Expression::nodeCount));
}

std::vector<int> Expression::variables() const
{
    return indicesOf(*this, Kind::Variable);
}

std::vector<int> Expression::constants() const
{
    return indicesOf(*this, Kind::Constant);
}

void Expression::setConstants(std::span<const double> values)
{
    value = is(Kind::Constant) ? values[index] : value;
    for (auto& operand : operands) {
        operand.setConstants(values);
    }
}

Expression constant(int index, double value)
{
    return {Kind::Constant, value, index};
}

Expression number(double value)
{
    return {Kind::Number, value};
}

Expression variable(int index)
{
    return {Kind::Variable, 0, index};
}

std::vector<Expression> partsOf(const Expression& expression, Kind kind)
{
    return expression.is(kind) ? expression.operands : std::vector{expression};
}

std::pair<double, Expression> splitCoefficient(const Expression& term)
{
    auto factors = partsOf(term, Kind::Product);
    if (!factors.front().is(Kind::Number)) {
        return {1, term};
    }
    const double coefficient = factors.front().value;
    factors.erase(factors.begin());
    return {coefficient, joined(Kind::Product, std::move(factors))};
}

std::pair<Expression, double> splitExponent(const Expression& factor)
{
    if (factor.is(Kind::Power) && factor.operands[1].is(Kind::Number)) {
        return {factor.operands[0], factor.operands[1].value};
    }
    return {factor, 1};
}

Expression sum(std::vector<Expression> terms)
{
    double constant = 0;
    Weighted parts;
    for (const auto& whole : terms) {
        for (const auto& term : partsOf(whole, Kind::Sum)) {
            if (auto [coefficient, rest] = splitCoefficient(term); rest.is(1.0)) {
                constant += coefficient;
            } else {
                parts.emplace_back(std::move(rest), coefficient);
            }
        }
    }
    terms.clear();
    for (auto& [rest, coefficient] : collected(std::move(parts))) {
        terms.push_back(coefficient == 1 ? std::move(rest) : product({number(coefficient), rest}));
    }
    if (constant != 0) {
        terms.push_back(number(constant));
    }
    return joined(Kind::Sum, std::move(terms));
}

Expression product(std::vector<Expression> factors)
{
    double coefficient = 1;
    Weighted parts;
    for (const auto& whole : factors) {
        for (const auto& factor : partsOf(whole, Kind::Product)) {
            if (factor.is(Kind::Number)) {
                coefficient *= factor.value;
            } else {
                parts.push_back(splitExponent(factor));
            }
        }
    }
    factors.assign(coefficient == 1 ? 0 : 1, number(coefficient));
    for (auto& [base, exponent] : coefficient == 0 ? Weighted() : collected(std::move(parts))) {
        factors.push_back(exponent == 1 ? std::move(base)
                                        : Expression{Kind::Power, 0, 0, {base, number(exponent)}});
    }
    if (factors.size() == 2 && factors[0].is(Kind::Number) && factors[1].is(Kind::Sum)) {
        auto terms = std::move(factors[1].operands);
        for (auto& term : terms) {
            term = product({factors[0], term});
        }
        return sum(std::move(terms));
    }
    return joined(Kind::Product, std::move(factors));
}

Expression power(Expression base, Expression exponent)
{
    if (!exponent.is(Kind::Number)) {
        return {Kind::Power, 0, 0, {std::move(base), std::move(exponent)}};
    }
    const double p = exponent.value;
    if (p == 0 || p == 1) {
        return p == 0 ? number(1) : base;
    }
    if (base.is(Kind::Number)) {
        return number(std::pow(base.value, p));
    }
    if (base.is(Builtin::Exp)) {
        return call(Builtin::Exp, product({exponent, base.operands[0]}));
    }
    // These two rules hold for every base only if the exponent is whole.
    if (p == std::round(p) && base.is(Kind::Product)) {
        for (auto& factor : base.operands) {
            factor = power(factor, exponent);
        }
        return product(std::move(base.operands));
    }
    if (const auto [inner, q] = splitExponent(base); q != 1 && p == std::round(p)) {
        return power(inner, number(p * q));
    }
    return {Kind::Power, 0, 0, {std::move(base), std::move(exponent)}};
}

Expression call(Builtin function, Expression argument)
{
    if (argument.is(Kind::Number)) {
        return number(valueOf(function, argument.value));
    }
    return {Kind::Call, 0, static_cast<int>(function), {std::move(argument)}};
}

Expression call(Builtin function, Expression first, Expression second)
{
    const bool isNumber = first.is(Kind::Number) && second.is(Kind::Number);
    Expression node{
        Kind::Call, 0, static_cast<int>(function), {std::move(first), std::move(second)}};
    return isNumber ? number(evaluate(node, nullptr).value) : node;
}

Expression affine(double scale, Expression x, double offset)
{
    return sum({product({number(scale), std::move(x)}), number(offset)});
}

Expression rebuilt(const Expression& node, std::vector<Expression> operands)
{
    switch (node.kind) {
    case Kind::Sum:
        return sum(std::move(operands));
    case Kind::Product:
        return product(std::move(operands));
    case Kind::Power:
        return power(std::move(operands[0]), std::move(operands[1]));
    case Kind::Call:
        return operands.size() == 1
                   ? call(node.builtin(), std::move(operands[0]))
                   : call(node.builtin(), std::move(operands[0]), std::move(operands[1]));
    default:
        return {node.kind, node.value, node.index, std::move(operands)};
    }
}

Expression transformed(const Expression& expression,
                       const std::function<Expression(Expression)>& change)
{
    std::vector<Expression> operands;
    operands.reserve(expression.operands.size());
    for (const auto& operand : expression.operands) {
        operands.push_back(transformed(operand, change));
    }
    return change(rebuilt(expression, std::move(operands)));
}

Expression substituted(const Expression& expression, const std::vector<Expression>& variables)
{
    if (expression.is(Kind::Variable)) {
        return variables.at(expression.index);
    }
    auto operands = expression.operands;
    for (auto& operand : operands) {
        operand = substituted(operand, variables);
    }
    return rebuilt(expression, std::move(operands));
}

Expression withPlainNumbers(const Expression& expression)
{
    return transformed(expression, [](Expression node) {
        return node.is(Kind::Constant) ? number(node.value) : std::move(node);
    });
}

Tangent evaluate(const Expression& expression, const double* variables, int along)
{
    const auto operand = [&](int i) { return evaluate(expression.operands[i], variables, along); };
    const int count = static_cast<int>(expression.operands.size());
    Tangent total{expression.is(Kind::Product) ? 1 : expression.value, 0};
    switch (expression.kind) {
    case Kind::Number:
    case Kind::Constant:
        break;
    case Kind::Variable:
        return {variables[expression.index], expression.index == along ? 1.0 : 0.0};
    case Kind::Sum:
        for (int i = 0; i < count; ++i) {
            const auto term = operand(i);
            total = {total.value + term.value, total.slope + term.slope};
        }
        break;
    case Kind::Product:
        for (int i = 0; i < count; ++i) {
            const auto factor = operand(i);
            total = {total.value * factor.value,
                     total.slope * factor.value + total.value * factor.slope};
        }
        break;
    case Kind::Power: {
        const auto base = operand(0);
        const auto p = operand(1);
        total.value = std::pow(base.value, p.value);
        total.slope =
            (base.slope == 0 ? 0 : base.slope * p.value * std::pow(base.value, p.value - 1)) +
            (p.slope == 0 || total.value == 0 ? 0 : p.slope * total.value * std::log(base.value));
        break;
    }
    case Kind::Call: {
        const auto inner = operand(0);
        if (count == 2) {
            const auto other = operand(1);
            const bool isFirst = expression.is(Builtin::Max) == (inner.value > other.value);
            return std::isnan(inner.value + other.value) ? Tangent{NAN, NAN}
                   : isFirst                             ? inner
                                                         : other;
        }
        if (inner.slope == 0) {
            return {valueOf(expression.builtin(), inner.value), 0};
        }
        total = tangentOf(expression.builtin(), inner.value);
        total.slope *= inner.slope;
        break;
    }
    case Kind::Spline:
        return {NAN, NAN};
    }
    return total;
}

std::vector<double> evaluate(const Expression& expression, const Matrix& rows)
{
    std::vector<double> values(rows.rows);
    for (int r = 0; r < rows.rows; ++r) {
        values[r] = evaluate(expression, rows.row(r)).value;
    }
    return values;
}

} // namespace vitrine
