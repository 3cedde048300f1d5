#include "core/formula/notation.h"

#include "core/base/text.h"
#include "core/formula/nice_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

using Kind = Notation::Kind;

Notation whole(int value)
{
    return {Kind::Number, {}, std::to_string(value)};
}

Notation bracketed(Notation notation)
{
    return {Kind::Brackets, {std::move(notation)}};
}

Notation multiplied(std::vector<Notation> factors)
{
    if (factors.size() < 2) {
        return factors.empty() ? whole(1) : std::move(factors.front());
    }
    for (auto& factor : factors) {
        if (factor.kind == Kind::Terms || factor.kind == Kind::Negative) {
            factor = bracketed(std::move(factor));
        }
    }
    return {Kind::Factors, std::move(factors)};
}

Notation raised(Notation base, Notation exponent)
{
    const bool plain = base.kind == Kind::Variable || base.kind == Kind::Pi ||
                       base.kind == Kind::Call ||
                       (base.kind == Kind::Number && base.text.find('e') == std::string::npos);
    return {Kind::Power,
            {plain ? std::move(base) : bracketed(std::move(base)), std::move(exponent)}};
}

class Writer {
public:
    explicit Writer(int digits) : m_digits(digits) {}

    Notation write(const Expression& expression) const
    {
        switch (expression.kind) {
        case Expression::Kind::Variable:
            return {Kind::Variable, {}, {}, expression.index};
        case Expression::Kind::Sum:
            return terms(expression);
        case Expression::Kind::Call: {
            Notation call{Kind::Call, {}, std::string(nameOf(expression.builtin()))};
            for (const auto& operand : expression.operands) {
                call.parts.push_back(write(operand));
            }
            return call;
        }
        case Expression::Kind::Spline:
            return {Kind::Call,
                    {write(expression.operands[0])},
                    fmt::format("spline{}", expression.index)};
        default:
            return term(expression);
        }
    }

private:
    Notation terms(const Expression& expression) const
    {
        Notation all{Kind::Terms};
        for (const auto& operand : expression.operands) {
            all.parts.push_back(write(operand));
        }
        if (expression.operands.back().is(1.0) && !expression.constants().empty()) {
            std::ranges::rotate(all.parts, all.parts.end() - 1); // as textbooks have it
        }
        // 1 - x reads better than -x + 1.
        const auto positive =
            std::ranges::find_if(all.parts, [](auto& p) { return p.kind != Kind::Negative; });
        if (positive != all.parts.end()) {
            std::rotate(all.parts.begin(), positive, positive + 1);
        }
        return all;
    }

    Notation term(const Expression& expression) const
    {
        const auto [coefficient, rest] = splitCoefficient(expression);
        std::vector<Notation> above;
        std::vector<Notation> below;
        addCoefficient(std::abs(coefficient), above, below);
        bool negative = coefficient < 0;
        auto factors =
            rest.is(1.0) ? std::vector<Expression>() : partsOf(rest, Expression::Kind::Product);
        // A factor such as (Top - Bottom) stands where a number would.
        std::ranges::stable_partition(factors, [](auto& f) { return f.variables().empty(); });
        for (const auto& factor : factors) {
            const auto [base, exponent] = splitExponent(factor);
            Notation written;
            if (base.is(Expression::Kind::Constant) && std::abs(exponent) == 1) {
                negative = negative != (base.value < 0);
                written = decimal(std::abs(base.value));
                written.text +=
                    written.text.find_first_of(".en") == std::string::npos && m_digits == 0 ? ".0"
                                                                                            : "";
            } else if (base.is(Expression::Kind::Power) && exponent == 1) {
                written = raised(write(base.operands[0]), write(base.operands[1]));
            } else {
                written = toThe(write(base), std::abs(exponent));
            }
            (exponent < 0 ? below : above).push_back(std::move(written));
        }
        auto result = below.empty()
                          ? multiplied(above)
                          : Notation{Kind::Fraction, {multiplied(above), multiplied(below)}};
        return negative ? Notation{Kind::Negative, {std::move(result)}} : result;
    }

    Notation decimal(double size) const
    {
        const double shown =
            m_digits > 0 ? parseNumber(fmt::format("{:.{}g}", size, m_digits)).value_or(size)
                         : size;
        return {Kind::Number,
                {},
                shown >= 1e6 && m_digits > 0 ? fmt::format("{:.{}g}", size, m_digits)
                                             : fmt::to_string(shown)};
    }

    Notation toThe(Notation base, double exponent) const
    {
        if (exponent == 1 || exponent == 0.5) {
            return exponent == 1 ? base : Notation{Kind::Root, {std::move(base)}};
        }
        return raised(std::move(base), write(number(exponent)));
    }

    void addCoefficient(double size, std::vector<Notation>& above,
                        std::vector<Notation>& below) const
    {
        const auto nice = niceForm(size);
        if (!nice) {
            above.push_back(decimal(size));
            return;
        }
        if (nice->numerator != 1) {
            above.push_back(whole(nice->numerator));
        }
        if (nice->denominator != 1) {
            below.push_back(whole(nice->denominator));
        }
        if (const double size = std::abs(nice->piPower); size > 0) {
            const Notation pi{Kind::Pi};
            (nice->piPower > 0 ? above : below)
                .push_back(toThe(size == 0.5 ? multiplied({whole(2), pi}) : pi, size));
        }
    }

    int m_digits;
};

} // namespace

Notation notationOf(const Expression& expression, int digits)
{
    return Writer(digits).write(expression);
}

} // namespace vitrine
