#include "core/search/finishing.h"

#include "core/base/indices.h"
#include "core/formula/nice_number.h"
#include "core/formula/tidy.h"
#include "core/search/form_algebra.h"

#include <algorithm>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// Rewrites -sin(-x) as sin(x), and the like, so that one function has one spelling.
void straightenSigns(Term& term, Factor& factor)
{
    using enum Builtin;
    const auto is = [&](auto... functions) { return ((factor.function == functions) || ...); };
    const double power = factor.exponent.value;
    if (!is(Sin, Cos, Tanh, Arctan, Arcsin, Abs) || factor.exponent.free ||
        power != std::round(power)) {
        return;
    }
    if (std::ranges::all_of(factor.inner, [](const Term& t) {
            return t.isConstant() || t.coefficient.value < 0;
        })) {
        std::ranges::for_each(factor.inner, [](Term& t) { t.coefficient.value *= -1; });
        term.coefficient.value *= std::pow(is(Cos, Abs) ? 1 : -1, power);
    }
}

/// slope · variable + offset, where the slope was fitted.
struct Line {
    double slope = 0;
    Expression variable;
    double offset = 0;
};

std::optional<Line> lineIn(const Expression& sum)
{
    if (!sum.is(Kind::Sum) || sum.operands.size() != 2 || !sum.operands[1].is(Kind::Number)) {
        return std::nullopt;
    }
    const auto [slope, rest] = splitCoefficient(sum.operands[0]);
    return rest.is(Kind::Variable) && !niceForm(slope)
               ? std::optional(Line{slope, rest, sum.operands[1].value})
               : std::nullopt;
}

/// (1 - x/523)² becomes (x - 523)²/523², whose constant is a place on the axis.
Expression withPlacesInBrackets(Expression node)
{
    const bool isAbs = node.is(Builtin::Abs);
    const bool isPower = node.is(Kind::Power) && node.operands[1].is(Kind::Number);
    const auto line = isAbs || isPower ? lineIn(node.operands[0]) : std::nullopt;
    if (!line) {
        return node;
    }
    const double p = isAbs ? 1 : node.operands[1].value;
    const double scale = isAbs || p == std::round(p) ? line->slope : std::abs(line->slope);
    node.operands[0] = affine(line->slope / scale, line->variable, line->offset / scale);
    return product({number(isAbs ? std::abs(scale) : std::pow(scale, p)), std::move(node)});
}

/// Turns each number that is not a nice one into a named constant.
class Naming {
public:
    explicit Naming(const std::vector<std::string>& taken) : m_taken(taken) {}

    Formula formulaOf(const Expression& expression) &&
    {
        m_formula.outline = named(expression);
        return std::move(m_formula);
    }

private:
    Expression fresh(double value)
    {
        std::string name;
        while (name.empty() || std::ranges::count(m_taken, name) != 0) {
            constexpr std::string_view letters = "abcdfghkmnpqrsuvw";
            const auto round = m_next / letters.size();
            name = letters[m_next++ % letters.size()] + (round > 0 ? std::to_string(round) : "");
        }
        m_formula.constants.push_back({name, value});
        return constant(static_cast<int>(m_formula.constants.size()) - 1);
    }

    Expression named(const Expression& node)
    {
        if (node.is(Kind::Number)) {
            return niceForm(node.value) ? node : fresh(node.value);
        }
        const bool isWave = node.is(Builtin::Sin) || node.is(Builtin::Cos);
        if (const auto line = node.is(Kind::Call) && !isWave && !node.is(Builtin::Log)
                                  ? lineIn(node.operands[0])
                                  : std::nullopt) {
            const auto slope = fresh(line->slope);
            const auto place = fresh(-line->offset / line->slope);
            return rebuilt(node, {product({slope, sum({line->variable, affine(-1, place)})})});
        }
        auto operands = node.operands;
        for (auto& operand : operands) {
            operand = named(operand);
        }
        return rebuilt(node, std::move(operands));
    }

    const std::vector<std::string>& m_taken;
    Formula m_formula;
    std::size_t m_next = 0;
};

} // namespace

FittedForm finished(const Form& form, const Sample& allRows, const ColumnScales& scales)
{
    // What was snapped during the climb, on few rows, has to earn its place again.
    auto loose = withoutNeedlessFunctions(form, allRows);
    forSums(loose, [&](Form& sum) {
        for (auto& term : sum) {
            term.coefficient.free |= &sum == &loose || !term.powers.empty();
            for (auto& factor : term.factors) {
                straightenSigns(term, factor);
            }
            for (auto& [input, exponent] : term.powers) {
                exponent.free |= 2 * exponent.value != std::round(2 * exponent.value);
            }
        }
    });
    auto fit = fitted(cleaned(std::move(loose), scales), allRows, 30, 1e-6);
    const DescriptionLength lengthOfFit{scales, 1.0 * allRows.rows,
                                        freeConstantLength(allRows.rows, fit.loss)};
    fit = simplified(std::move(fit), allRows, lengthOfFit, Stage::Finishing);
    return fitted(std::move(fit.form), allRows, 10, 1e-9);
}

Formula withNamedConstants(const Expression& expression, const std::vector<std::string>& taken)
{
    return Naming(taken).formulaOf(expression);
}

Expression readable(const FittedForm& fit, const ColumnScales& scales, const Matrix& x)
{
    const auto expression = expressionOf(fit.form, scales);
    if (isExact(fit.loss)) {
        return factored(tidied(expression, x.withRows(allIndices(std::min(x.rows, 64)))));
    }
    return factored(transformed(expression, withPlacesInBrackets));
}

} // namespace vitrine
