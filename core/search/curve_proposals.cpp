#include "core/search/curve_proposals.h"

#include "core/curves/named_curves.h"

#include <algorithm>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

/// What each step adds to a formula's description, in nats, beside a curve's own rarity.
namespace nats {
constexpr double baseline = 1;
constexpr double polynomial = 2.5; ///< for each degree
constexpr double addedCurve = 2.5;
constexpr double multipliedCurve = 3;
constexpr double constantWithSlope = 4.5;
constexpr double constantByCategory = 1;
constexpr double floorOrCeiling = 6;
} // namespace nats

constexpr std::size_t mostLevels = 30;

bool usesOnly(const Expression& node, const std::vector<Builtin>& functions)
{
    // cosh is only ever a sum of exponentials.
    const auto function = node.is(Builtin::Cosh) ? Builtin::Exp : node.builtin();
    return (!node.is(Kind::Call) || std::ranges::count(functions, function) != 0) &&
           std::ranges::all_of(node.operands,
                               [&](auto& operand) { return usesOnly(operand, functions); });
}

bool hasConstantTerm(const Expression& outline)
{
    return std::ranges::any_of(partsOf(outline, Kind::Sum),
                               [](const Expression& term) { return term.variables().empty(); });
}

Formula loneConstant(const char* name)
{
    return {{}, constant(0), {{name}}};
}

std::string joinedName(const std::string& first, const char* word, const std::string& second)
{
    return first.empty() ? "" : fmt::format("{} {} {}", first, word, second);
}

Finalist onBaseline(Finalist finalist, const Measurements& data)
{
    auto& formula = finalist.formula;
    formula.outline = sum({formula.outline, adopt(formula, loneConstant("y0"), data.variables)});
    finalist.structureLength += nats::baseline;
    return finalist;
}

double lengthOfInput(const Measurements& data)
{
    return std::log(std::max<double>(1, std::ssize(data.numericVariables())));
}

/// Of degree 1 or 2 in all the inputs, with every term. Those that are needless go later.
Finalist polynomial(const Measurements& data, int degree)
{
    std::vector<Expression> factors{number(1)};
    for (const int input : data.numericVariables()) {
        factors.push_back(
            affine(1, variable(input), degree > 1 ? -originFor(rangeOf(data.x.column(input))) : 0));
    }
    Finalist finalist{{}, nats::polynomial * degree, true};
    std::vector<Expression> terms;
    for (std::size_t i = 0; i < (degree == 1 ? 1 : factors.size()); ++i) {
        for (std::size_t j = i; j < factors.size(); ++j) {
            const auto name = fmt::format("b{}", terms.size());
            terms.push_back(
                product({adopt(finalist.formula, loneConstant(name.c_str()), data.variables),
                         factors[i], factors[j]}));
        }
    }
    finalist.formula.outline = sum(std::move(terms));
    return finalist;
}

class Extender {
public:
    Extender(const Finalist& base, const Measurements& data)
        : m_base{base.formula, base.structureLength, base.isFromCurves}, m_data(data)
    {
    }

    void addCurve(const NamedCurve& curve, int input)
    {
        const auto part = curve.of(input, m_data);
        if (curve.has(NamedCurve::Term) && !m_base.formula.outline.variables().empty()) {
            auto& formula = next(nats::addedCurve + curve.rarity + lengthOfInput(m_data));
            formula.outline = sum({formula.outline, adopt(formula, part, m_data.variables)});
            formula.name = joinedName(formula.name, "+", curve.name);
        }
        if (!curve.has(NamedCurve::Factor)) {
            return;
        }
        const auto factor = withReplaced(part, 0, number(1));
        const auto terms = partsOf(m_base.formula.outline, Kind::Sum);
        // One past the last term stands for all of them together.
        for (std::size_t t = 0; t < terms.size() + (terms.size() > 1 ? 1 : 0); ++t) {
            auto& formula = next(nats::multipliedCurve + curve.rarity + lengthOfInput(m_data));
            auto changed = t < terms.size() ? terms : std::vector{formula.outline};
            auto& term = changed[t % terms.size()];
            term = product({term, adopt(formula, factor, m_data.variables)});
            formula.outline = sum(changed);
            formula.name = terms.size() == 1 ? joinedName(formula.name, "×", curve.name) : "";
        }
    }

    void letConstantsSlope(int input)
    {
        const double origin = originFor(rangeOf(m_data.x.column(input)));
        for (const int k : m_base.formula.outline.constants()) {
            auto& formula = next(nats::constantWithSlope + lengthOfInput(m_data));
            const auto slope = adopt(formula, loneConstant("s"), m_data.variables);
            formula.constants.back().value = 0;
            formula = withReplaced(
                formula, k,
                sum({constant(k), product({slope, affine(1, variable(input), -origin)})}));
            formula.name.clear();
        }
    }

    void letConstantsVary(const Category& category)
    {
        for (const int k : m_base.formula.outline.constants()) {
            if (m_base.formula.constants[k].level.empty()) {
                auto& formula = next(nats::constantByCategory);
                formula = varyingBy(formula, k, category);
            }
        }
        if (std::ranges::any_of(m_base.formula.constants,
                                [](auto& c) { return !c.level.empty(); }) ||
            !hasConstantTerm(m_base.formula.outline)) {
            auto& formula = next(nats::baseline + nats::constantByCategory);
            const auto offset = varyingBy(loneConstant("y0"), 0, category);
            formula.outline = sum({formula.outline, adopt(formula, offset, m_data.variables)});
            // Beside another constant term, the first level is the reference.
            if (hasConstantTerm(m_base.formula.outline)) {
                auto& first = formula.constants[formula.constants.size() - category.levels.size()];
                first.value = 0;
                first.fixed = true;
            }
        }
    }

    void addBounds(const std::vector<int>& inputs)
    {
        for (const auto function : {Builtin::Max, Builtin::Min}) {
            for (std::size_t i = 0; i <= (inputs.size() > 1 ? inputs.size() : 0); ++i) {
                auto& formula = next(nats::floorOrCeiling);
                const auto limit = product({adopt(formula, loneConstant("limit"), m_data.variables),
                                            i == 0 ? number(1) : variable(inputs[i - 1])});
                formula.outline = call(function, formula.outline, limit);
                formula.name.clear();
            }
        }
    }

    std::vector<Finalist> proposals() &&
    {
        if (!hasConstantTerm(m_base.formula.outline)) {
            m_proposals.push_back(onBaseline(m_base, m_data));
        }
        return std::move(m_proposals);
    }

private:
    Formula& next(double length)
    {
        auto& proposal = m_proposals.emplace_back(m_base);
        proposal.structureLength += length;
        return proposal.formula;
    }

    Finalist m_base;
    const Measurements& m_data;
    std::vector<Finalist> m_proposals;
};

std::vector<Finalist> thoseUsingOnly(std::vector<Finalist> proposals,
                                     const std::vector<Builtin>& functions)
{
    std::erase_if(proposals,
                  [&](const Finalist& p) { return !usesOnly(p.formula.outline, functions); });
    return proposals;
}

} // namespace

std::vector<Finalist> catalogueProposals(const Measurements& data,
                                         const std::vector<Builtin>& functions)
{
    const auto inputs = data.numericVariables();
    std::vector<Finalist> proposals;
    for (const auto& curve : namedCurves()) {
        // Among several inputs, one alone is only a start, and the common curves are enough.
        const bool isWanted = inputs.size() == 1 || (inputs.size() <= 4 && curve.rarity <= 2.5);
        for (const int input : isWanted ? inputs : std::vector<int>()) {
            proposals.push_back({curve.of(input, data), curve.rarity + lengthOfInput(data), true});
            proposals.back().isBuildingBlock = curve.has(NamedCurve::Term) || curve.key == "line";
            if (curve.has(NamedCurve::OnBaseline)) {
                proposals.push_back(onBaseline(proposals.back(), data));
            }
        }
    }
    for (const int degree : {1, 2}) {
        if (inputs.size() > 1 && inputs.size() <= (degree == 1 ? 12 : 4)) {
            proposals.push_back(polynomial(data, degree));
        }
    }
    return thoseUsingOnly(std::move(proposals), functions);
}

std::vector<Finalist> extensionsOf(const Finalist& base, const Measurements& data,
                                   const std::vector<int>& inputs,
                                   const std::vector<Builtin>& functions)
{
    Extender extender(base, data);
    for (const auto& category : data.categories) {
        if (category.levels.size() <= mostLevels) {
            extender.letConstantsVary(category);
        }
    }
    for (const int input : inputs) {
        extender.letConstantsSlope(input);
        for (const auto& curve : namedCurves()) {
            if (curve.has(NamedCurve::Term) || curve.has(NamedCurve::Factor)) {
                extender.addCurve(curve, input);
            }
        }
    }
    if (!base.formula.outline.variables().empty()) {
        extender.addBounds(inputs);
    }
    return thoseUsingOnly(std::move(extender).proposals(), functions);
}

} // namespace vitrine
