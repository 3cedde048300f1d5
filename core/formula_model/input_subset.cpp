#include "core/formula_model/input_subset.h"

#include "core/base/indices.h"
#include "core/base/text.h"

#include <map>
#include <set>

namespace vitrine {
namespace {

/// In place, so that the formula is still written in the same order.
void renumber(Expression& node, const std::function<int(int)>& indexFor)
{
    if (node.is(Expression::Kind::Variable)) {
        node.index = indexFor(node.index);
    }
    for (auto& operand : node.operands) {
        renumber(operand, indexFor);
    }
}

Formula renumbered(Formula formula, const std::function<int(int)>& indexFor)
{
    renumber(formula.outline, indexFor);
    for (auto& constant : formula.constants) {
        renumber(constant.indicator, indexFor);
    }
    return formula;
}

std::vector<int> usedInputs(const Encoding& whole, const Formula& formula, int leading)
{
    auto inputs = inputsOf(formula.expression().variables(), whole);
    std::ranges::copy(allIndices(leading), std::back_inserter(inputs));
    return inputs;
}

} // namespace

InputSubset::InputSubset(const Encoding& whole, std::vector<int> inputs)
    : m_encoding{{}, whole.targets, whole.style}
{
    std::ranges::sort(inputs);
    inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
    for (const int input : inputs) {
        m_encoding.inputs.push_back(whole.inputs[input]);
    }
    for (int feature = 0; const int owner : whole.featureInputs()) {
        if (std::ranges::binary_search(inputs, owner)) {
            m_features.push_back(feature);
        }
        ++feature;
    }
}

InputSubset::InputSubset(const Encoding& whole, const Formula& formula, int leading)
    : InputSubset(whole, usedInputs(whole, formula, leading))
{
}

bool InputSubset::covers(const Formula& formula) const
{
    return std::ranges::includes(m_features, formula.expression().variables());
}

Formula InputSubset::narrowed(Formula formula) const
{
    return renumbered(std::move(formula), [&](int v) {
        return static_cast<int>(std::ranges::lower_bound(m_features, v) - m_features.begin());
    });
}

Fit InputSubset::narrowed(Fit fit) const
{
    fit.formula = narrowed(std::move(fit.formula));
    return fit;
}

Formula InputSubset::widened(Formula formula) const
{
    return renumbered(std::move(formula), [&](int v) { return m_features[v]; });
}

std::vector<int> inputsOf(const std::vector<int>& variables, const Encoding& encoding)
{
    const auto owners = encoding.featureInputs();
    auto inputs = variables;
    std::ranges::transform(variables, inputs.begin(), [&](int v) { return owners[v]; });
    return inputs;
}

std::vector<Category> categoriesOf(const Encoding& encoding)
{
    std::vector<Category> categories;
    int feature = 0;
    for (const auto& input : encoding.inputs) {
        if (input.isCategory()) {
            auto& category = categories.emplace_back(Category{input.name(), input.levels, {}});
            if (input.firstLevel() == 1) {
                category.indicators.push_back(affine(-1, variable(feature), 1));
            }
            for (const int own : allIndices(input.featureCount(), feature)) {
                category.indicators.push_back(variable(own));
            }
        }
        feature += input.featureCount();
    }
    return categories;
}

KnownGroups allLevelsOf(int category, const Encoding& encoding)
{
    const auto levels = allIndices(static_cast<int>(encoding.inputs[category].levels.size()));
    return {category, {levels.begin(), levels.end()}};
}

std::vector<KnownGroups> knownGroupsOf(const Fit& fit, const Encoding& encoding)
{
    std::map<int, std::set<double>> groups; // by input
    for (int k = 0; k < std::ssize(fit.formula.constants); ++k) {
        const auto& constant = fit.formula.constants[k];
        for (const int input : inputsOf(constant.indicator.variables(), encoding)) {
            const auto& column = encoding.inputs[input];
            auto& values = groups[input];
            if (std::ranges::count(fit.undetermined, k) == 0) {
                values.insert(column.isCategory() ? findText(column.levels, constant.level)
                                                  : parseNumber(constant.level).value_or(INFINITY));
            }
        }
    }
    std::vector<KnownGroups> known;
    known.reserve(groups.size());
    for (const auto& [input, values] : groups) {
        known.push_back({input, {values.begin(), values.end()}});
    }
    // A category's indicators may also stand in the formula itself.
    for (const int input : inputsOf(fit.formula.outline.variables(), encoding)) {
        if (encoding.inputs[input].isCategory() &&
            std::ranges::count(known, input, &KnownGroups::input) == 0) {
            known.push_back(allLevelsOf(input, encoding));
        }
    }
    return known;
}

} // namespace vitrine
