#include "core/formula_model/table_fits.h"

#include "core/base/text.h"
#include "core/curves/named_curves.h"
#include "core/exports/feature_names.h"

namespace vitrine {
namespace {

Weighting weightingNamed(const std::string& name)
{
    const std::map<std::string, Weighting> known{{"ordinary", {}},
                                                 {"relative", {.knee = 0}},
                                                 {"errors", {.byErrors = true}},
                                                 {"robust", {.robust = true}}};
    if (!known.contains(name)) {
        throw Error(R"(The weights are ordinary, relative, errors or robust, not "{}".)", name);
    }
    return known.at(name);
}

int inputNamed(const std::string& name, const FormulaTable& table, const char* role)
{
    const auto& column = table.table().columns[table.table().indexOf(name)];
    const int input = findText(namesOf(table.encoding().inputs), column.name);
    if (input < 0) {
        throw Error("{} cannot be {}. That takes a column other than the target and its errors, "
                    "of numbers or dates, or of a category with at most {} levels.",
                    column.name, role, mostGroups);
    }
    return input;
}

/// The x of a named curve.
int curveInput(const FitFormula& request, const FormulaTable& table, int group)
{
    const auto& inputs = table.encoding().inputs;
    auto numbers = request.input.empty()
                       ? allIndices(static_cast<int>(inputs.size()))
                       : std::vector{inputNamed(request.input, table, "the curve's input")};
    std::erase_if(numbers, [&](int i) { return inputs[i].isCategory() || i == group; });
    if (numbers.empty()) {
        throw Error("A named curve needs an input that is a number, and is not its group.");
    }
    if (const int own = table.columns().inputs; numbers.front() < own) {
        std::erase_if(numbers, [&](int i) { return i >= own; });
    }
    if (numbers.size() > 1) {
        throw Error("A named curve has one input. Choose it from: {:.400}.",
                    fmt::to_string(fmt::join(
                        namesOf(InputSubset(table.encoding(), numbers).encoding().inputs), ", ")));
    }
    return numbers.front();
}

/// 1 where `x` is 0, and 0 elsewhere.
Expression isZero(Expression x)
{
    return affine(-1, call(Builtin::Abs, call(Builtin::Sign, std::move(x))), 1);
}

/// Comparisons in the functions that every export has.
Expression withoutComparisons(const Expression& outline)
{
    return transformed(outline, [](Expression node) {
        if (node.is(Builtin::IsNotNegative)) {
            return call(Builtin::Step, node.operands[0]);
        }
        if (node.is(Builtin::IsPositive)) {
            return affine(-1, call(Builtin::Step, affine(-1, node.operands[0])), 1);
        }
        return node.is(Builtin::IsZero) ? isZero(node.operands[0]) : std::move(node);
    });
}

Formula formulaAskedFor(const FitFormula& request, const FormulaTable& table, int group)
{
    const auto& encoding = table.encoding();
    const auto variables = featureNames(encoding);
    const auto* curve =
        std::ranges::count(variables, request.formula) == 0 ? findCurve(request.formula) : nullptr;
    if (curve != nullptr) {
        const InputSubset x(encoding, std::vector{curveInput(request, table, group)});
        return x.widened(curve->of(0, table.dataFor(x, {}).all));
    }
    auto formula = parseWithConstants(request.formula, variables);
    for (const auto& constant : formula.constants) {
        if (constant.name == encoding.targets.front().name()) {
            throw Error("{} is the target, not an input.", constant.name);
        }
        if (std::ranges::count(encoding.inputs, constant.name, &ColumnCoding::name) != 0) {
            throw Error("{} is a category, not a number. Make it the group, and constants will "
                        "vary by its levels.",
                        constant.name);
        }
    }
    formula.outline = withoutComparisons(formula.outline);
    return formula;
}

int constantNamed(const std::string& name, const Formula& formula)
{
    const auto names = symbolsOf(formula, {});
    const int index = findText(names, name);
    if (index < 0) {
        throw Error(R"(The formula has no constant "{}". Its constants are: {}.)", name,
                    fmt::join(names, ", "));
    }
    return index;
}

void constrain(Formula& formula, const FitFormula& request)
{
    const auto named = [&](const std::string& name) -> FormulaConstant& {
        return formula.constants[constantNamed(name, formula)];
    };
    for (const auto& [name, value] : request.start) {
        named(name).value = value;
    }
    for (const auto& [name, value] : request.lower) {
        named(name).bounds.low = value;
    }
    for (const auto& [name, value] : request.upper) {
        named(name).bounds.high = value;
    }
    for (const auto& [name, value] : request.fixed) {
        named(name) = {named(name).name, value, true};
    }
}

/// The values of a column that these rows have.
Category groupsIn(const Measurements& data, const std::string& column)
{
    Category groups{column, {}, {}};
    if (const auto category = std::ranges::find(data.categories, column, &Category::name);
        category != data.categories.end()) {
        for (std::size_t level = 0; level < category->levels.size(); ++level) {
            if (std::ranges::count(evaluate(category->indicators[level], data.x), 1.0) != 0) {
                groups.levels.push_back(category->levels[level]);
                groups.indicators.push_back(category->indicators[level]);
            }
        }
        return groups;
    }
    const int v = findText(data.variables, column);
    const auto values = data.x.column(v);
    const std::set<double> distinct(values.begin(), values.end());
    if (distinct.size() > mostGroups) {
        throw Error("{} has {} different values, and there may be {} groups.", column,
                    distinct.size(), mostGroups);
    }
    for (const double value : distinct) {
        groups.levels.push_back(fmt::to_string(value));
        groups.indicators.push_back(isZero(affine(1, variable(v), -value)));
    }
    return groups;
}

Formula separated(Formula formula, const std::vector<std::string>& names, const Category& groups)
{
    const auto free = formula.freeConstants();
    std::set<int, std::greater<>> separate;
    for (const auto& name : names) {
        const int constant = constantNamed(name, formula);
        if (formula.constants[constant].fixed) {
            throw Error("{} is fixed, so it cannot differ between the groups.", name);
        }
        separate.insert(constant);
    }
    if (names.empty()) {
        separate.insert(free.begin(), free.end());
    }
    // From the last, since each one moves those after it.
    for (const int constant : separate) {
        formula = varyingBy(std::move(formula), constant, groups);
    }
    return formula;
}

Candidate widened(Candidate candidate, const InputSubset& inputs)
{
    candidate.fit.formula = inputs.widened(std::move(candidate.fit.formula));
    return candidate;
}

Candidate typedCandidate(const Fit& fit, const FormulaTable& table, const Lines& leftOut,
                         const InputSubset& inputs)
{
    auto candidate =
        candidateOf(fit, table.dataFor(inputs, leftOut, knownGroupsOf(fit, inputs.encoding())));
    candidate.structureLength = 1; // as Search::add() charges it
    return widened(std::move(candidate), inputs);
}

} // namespace

Candidate typedFit(const FitFormula& request, const FormulaTable& table, const Lines& leftOut,
                   const Progress& progress)
{
    const auto weighting = weightingNamed(request.weights);
    const int group = request.group.empty() ? -1 : inputNamed(request.group, table, "the group");
    if (group < 0 && !request.separate.empty()) {
        throw Error("For constants to be separate, name the column whose groups they differ by.");
    }
    auto formula = formulaAskedFor(request, table, group);
    constrain(formula, request);

    auto used = inputsOf(formula.outline.variables(), table.encoding());
    if (group >= 0) {
        used.push_back(group);
    }
    const InputSubset inputs(table.encoding(), used);
    const auto data = table.dataFor(inputs, leftOut);
    formula = inputs.narrowed(std::move(formula));
    if (group >= 0 && data.all.rows() > 0) {
        formula = separated(std::move(formula), request.separate,
                            groupsIn(data.all, table.encoding().inputs[group].name()));
    }
    return typedCandidate(fitFormula(formula, data.all, weighting, progress), table, leftOut,
                          inputs);
}

Candidate refit(const Candidate& candidate, const FormulaTable& table, const Lines& leftOut,
                const Progress& progress)
{
    constexpr int mostFoundRows = 20'000;
    const auto& weighting = candidate.fit.weighting;
    const auto inputs = candidate.typed ? InputSubset(table.encoding(), candidate.fit.formula)
                                        : table.searchInputs();
    const auto data = table.dataFor(inputs, leftOut);
    const auto formula = inputs.narrowed(candidate.fit.formula);
    if (candidate.typed) {
        return typedCandidate(fitFormula(formula, data.all, weighting, progress), table, leftOut,
                              inputs);
    }
    if (data.all.rows() < 3) {
        throw Error("That would leave too few rows for the formulas that the search found.");
    }
    const auto rows = data.all.sampled(mostFoundRows);
    auto found =
        candidateOf(assessed(refitted(formula, rows, weighting, 1e-8), rows, weighting), data);
    found.typed = false;
    found.structureLength = candidate.structureLength;
    if (!candidate.snapped.empty()) {
        found.snapped = snappedNumbersIn(found.fit, rows);
    }
    return widened(std::move(found), inputs);
}

void recommendAmong(std::vector<int> contenders, Findings& findings, const FormulaTable& table,
                    const Lines& leftOut)
{
    findings.recommended = contenders.empty() ? -1 : contenders.front();
    std::erase_if(contenders, [&](int c) { return !findings.candidates[c].fit.converged; });
    if (contenders.empty()) {
        return;
    }
    findings.recommended = contenders.front();
    std::vector<int> variables;
    for (const int c : contenders) {
        std::ranges::copy(findings.candidates[c].fit.formula.expression().variables(),
                          std::back_inserter(variables));
    }
    const InputSubset inputs(table.encoding(), inputsOf(variables, table.encoding()));
    const auto rows = table.dataFor(inputs, leftOut).steering();
    if (rows.rows() == 0) {
        return;
    }
    Ranking ranking(rows);
    ranking.setScale(ranking.scaleOf(findings.candidates[contenders.front()].fit.weighting));
    for (const int c : contenders) {
        auto& candidate = findings.candidates[c];
        candidate.length =
            ranking.ranked({inputs.narrowed(candidate.fit.formula), candidate.structureLength})
                .length;
        if (candidate.length < findings.candidates[findings.recommended].length) {
            findings.recommended = c;
        }
    }
}

} // namespace vitrine
