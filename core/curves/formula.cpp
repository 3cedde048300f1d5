#include "core/curves/formula.h"

#include "core/base/error.h"
#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/formula/parser.h"

#include <numbers>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// One past the last level of the constant that starts at `first`.
int endOfLevels(const std::vector<FormulaConstant>& constants, int first)
{
    int end = first + 1;
    while (end < std::ssize(constants) && constants[end].name == constants[first].name) {
        ++end;
    }
    return end;
}

int usesOf(const Expression& node, int constant)
{
    int uses = node.is(Kind::Constant) && node.index == constant ? 1 : 0;
    for (const auto& operand : node.operands) {
        uses += usesOf(operand, constant);
    }
    return uses;
}

Expression renumbered(const Expression& outline, const std::function<int(int)>& indexFor)
{
    return transformed(outline, [&](Expression node) {
        return node.is(Kind::Constant) ? constant(indexFor(node.index)) : std::move(node);
    });
}

/// Turns the chosen constants into variables, and leaves every part where it is.
void nameConstants(Expression& node, int variables, const std::function<bool(int)>& isNamed)
{
    if (node.is(Kind::Constant) && isNamed(node.index)) {
        node = variable(variables + node.index);
    }
    for (auto& operand : node.operands) {
        nameConstants(operand, variables, isNamed);
    }
}

/// Within each sum and product, makes one number of the operands that have no variable.
Expression withConstantsMerged(Expression node)
{
    if (node.constants().empty()) {
        return node;
    }
    if (node.variables().empty()) {
        return constant(0, evaluate(node, nullptr).value);
    }
    auto& operands = node.operands;
    Expression fixed{node.kind};
    if (node.is(Kind::Sum) || node.is(Kind::Product)) {
        const auto varies = [](const Expression& operand) { return !operand.variables().empty(); };
        std::ranges::remove_copy_if(operands, std::back_inserter(fixed.operands), varies);
        if (!fixed.constants().empty()) {
            std::erase_if(operands, std::not_fn(varies));
        }
    }
    std::ranges::transform(operands, operands.begin(), withConstantsMerged);
    // A phase comes after its angle.
    if (auto& angle = operands.empty() ? operands : operands.front().operands;
        node.is(Kind::Call) && operands.front().is(Kind::Sum) && angle.front().is(Kind::Constant)) {
        std::ranges::rotate(angle, angle.begin() + 1);
    }
    if (fixed.constants().empty()) {
        return node;
    }
    const double value = evaluate(fixed, nullptr).value;
    const bool divides =
        node.is(Kind::Product) && std::ranges::all_of(fixed.operands, [](const auto& factor) {
            return factor.is(Kind::Number) || splitExponent(factor).second < 0;
        });
    const auto merged = divides
                            ? Expression{Kind::Power, 0, 0, {constant(0, 1 / value), number(-1)}}
                            : constant(0, value);
    const bool goesLast = node.is(Kind::Sum) && operands.front().is(Kind::Variable);
    operands.insert(goesLast ? operands.end() : operands.begin(), merged);
    return node;
}

} // namespace

std::vector<double> Formula::values() const
{
    std::vector<double> all(constants.size());
    std::ranges::transform(constants, all.begin(), &FormulaConstant::value);
    return all;
}

void Formula::setValues(std::span<const double> values)
{
    for (std::size_t k = 0; k < constants.size(); ++k) {
        constants[k].value = values[k];
    }
}

std::vector<int> Formula::freeConstants() const
{
    auto free = allIndices(static_cast<int>(constants.size()));
    std::erase_if(free, [&](int k) { return constants[k].fixed; });
    return free;
}

Expression Formula::expression() const
{
    auto whole = outline;
    if (std::ranges::any_of(constants, [](const auto& c) { return !c.level.empty(); })) {
        whole = transformed(outline, [&](Expression node) {
            if (!node.is(Kind::Constant)) {
                return node;
            }
            std::vector<Expression> levels;
            for (int k = node.index; k < endOfLevels(constants, node.index); ++k) {
                levels.push_back(product({constant(k), constants[k].indicator}));
            }
            return sum(std::move(levels));
        });
    }
    whole.setConstants(values());
    return whole;
}

Expression Formula::withNumbers() const
{
    return withConstantsMerged(expression());
}

Notation Formula::notationWithNames(int variables) const
{
    auto named = outline;
    nameConstants(named, variables, [](int) { return true; });
    return notationOf(named);
}

Notation Formula::notationWithNumbers(int variables, int digits) const
{
    auto shown = outline;
    shown.setConstants(values());
    nameConstants(shown, variables, [&](int k) { return !constants[k].level.empty(); });
    return notationOf(withConstantsMerged(std::move(shown)), digits);
}

std::vector<std::string> symbolsOf(const Formula& formula, std::vector<std::string> variables)
{
    std::ranges::transform(formula.constants, std::back_inserter(variables),
                           &FormulaConstant::name);
    return variables;
}

Formula parseWithConstants(const std::string& text, const std::vector<std::string>& variables)
{
    constexpr int mostConstants = 30;
    Vocabulary vocabulary{variables, true};
    const auto equals = text.find('=');
    const bool isEquation = equals != text.npos && text.find_first_of("(<>!") > equals &&
                            !text.substr(equals).starts_with("==");
    const auto parsed = parseFormula(isEquation ? text.substr(equals + 1) : text, vocabulary);
    const int count = static_cast<int>(variables.size());
    const auto used = parsed.variables();

    Formula formula;
    std::vector<Expression> meanings(vocabulary.names.size());
    for (int i = 0; i < std::ssize(meanings); ++i) {
        const auto& name = vocabulary.names[i];
        meanings[i] =
            i < count ? variable(i) : constant(static_cast<int>(formula.constants.size()));
        if (i < count || std::ranges::count(used, i) == 0) {
            continue;
        }
        if (const int twin = findText(variables, name);
            twin >= 0 && name.size() > 1 && std::ranges::count(used, twin) == 0) {
            throw Error(R"(The formula has "{}", and the column is "{}".)", name, variables[twin]);
        }
        formula.constants.push_back({name});
    }
    formula.outline = substituted(parsed, meanings);
    if (formula.outline.variables().empty()) {
        throw Error("That formula uses none of the inputs, which are: {:.400}.",
                    fmt::to_string(fmt::join(quotedNames(variables), ", ")));
    }
    if (std::ssize(formula.constants) > mostConstants) {
        throw Error("A formula may have {} constants, and this one has {}.", mostConstants,
                    formula.constants.size());
    }
    return formula;
}

Formula withReplaced(Formula formula, int constant, const Expression& replacement)
{
    formula.outline = transformed(formula.outline, [&](const Expression& node) {
        return node.is(Kind::Constant) && node.index == constant ? replacement : node;
    });
    return withoutUnusedConstants(std::move(formula));
}

Formula withoutUnusedConstants(Formula formula)
{
    const auto& outline = formula.outline;
    std::vector<int> places(formula.constants.size());
    std::vector<FormulaConstant> kept;
    for (const int first : outline.constants()) {
        places[first] = static_cast<int>(kept.size());
        kept.insert(kept.end(), formula.constants.begin() + first,
                    formula.constants.begin() + endOfLevels(formula.constants, first));
    }
    return {std::move(formula.name), renumbered(outline, [&](int k) { return places[k]; }),
            std::move(kept)};
}

Formula withUsualPhases(Formula formula)
{
    const auto ownConstantAmong = [&](const std::vector<Expression>& parts) -> double* {
        for (const auto& part : parts) {
            if (part.is(Kind::Constant) && usesOf(formula.outline, part.index) == 1) {
                auto& own = formula.constants[part.index];
                return !own.fixed && own.level.empty() && own.bounds == FormulaConstant().bounds
                           ? &own.value
                           : nullptr;
            }
        }
        return nullptr;
    };
    for (const auto& term : partsOf(formula.outline, Kind::Sum)) {
        const auto factors = partsOf(term, Kind::Product);
        for (const auto& factor : factors) {
            const bool isWave = factor.is(Builtin::Sin) || factor.is(Builtin::Cos);
            if (auto* phase =
                    isWave ? ownConstantAmong(partsOf(factor.operands[0], Kind::Sum)) : nullptr) {
                if (auto* amplitude = ownConstantAmong(factors);
                    amplitude != nullptr && *amplitude < 0) {
                    *amplitude = -*amplitude;
                    *phase += std::numbers::pi;
                }
                *phase = std::remainder(*phase, 2 * std::numbers::pi);
            }
        }
    }
    return formula;
}

Formula varyingBy(Formula formula, int constant, const Category& category)
{
    const int added = static_cast<int>(category.levels.size()) - 1;
    formula.outline =
        renumbered(formula.outline, [&](int k) { return k > constant ? k + added : k; });
    const auto shared = formula.constants[constant];
    formula.constants.insert(formula.constants.begin() + constant, added, shared);
    for (int level = 0; level <= added; ++level) {
        formula.constants[constant + level].level = category.levels[level];
        formula.constants[constant + level].indicator = category.indicators[level];
    }
    return formula;
}

Expression adopt(Formula& whole, const Formula& part, const std::vector<std::string>& taken)
{
    const int first = static_cast<int>(whole.constants.size());
    for (int k = 0; k < std::ssize(part.constants);) {
        const auto& own = part.constants[k].name;
        auto name = own;
        for (int n = 2; std::ranges::count(symbolsOf(whole, taken), name) != 0; ++n) {
            name = fmt::format("{}{}{}", own, std::isdigit(own.back()) != 0 ? "_" : "", n);
        }
        for (const int end = endOfLevels(part.constants, k); k < end; ++k) {
            whole.constants.push_back(part.constants[k]);
            whole.constants.back().name = name;
        }
    }
    return renumbered(part.outline, [&](int k) { return first + k; });
}

} // namespace vitrine
