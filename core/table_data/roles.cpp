#include "core/table_data/roles.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/numeric/linear_algebra.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace vitrine {
namespace {

bool isConstant(const Column& column)
{
    const auto present = [](double value) { return !std::isnan(value); };
    const auto first = std::ranges::find_if(column.values, present);
    return std::none_of(first, column.values.end(),
                        [&](double value) { return present(value) && value != *first; });
}

/// Among the rows that have the target.
bool isNearlyEmpty(const Column& column, const Column& target)
{
    int targets = 0;
    int both = 0;
    for (std::size_t r = 0; r < target.values.size(); ++r) {
        targets += std::isnan(target.values[r]) ? 0 : 1;
        both += std::isnan(target.values[r] + column.values[r]) ? 0 : 1;
    }
    return 20 * both < targets;
}

/// The columns that would give the target away: itself, and the one that alone it derives from.
std::vector<int> answersTo(const Table& table, const std::vector<int>& targets)
{
    auto answers = targets;
    for (const int target : targets) {
        auto sources = table.columns[target].sources.value_or(std::vector<int>());
        std::erase_if(sources, [&](int c) { return table.columns[c].sources.has_value(); });
        if (sources.size() == 1) {
            answers.push_back(sources.front());
        }
    }
    return answers;
}

/// Why a column is no input by default, in the order that they serve for want of a better one.
constexpr std::array<std::string_view, 3> lastResorts{"it is a date", "the target derives from it",
                                                      "it is an identifier, or counts the rows"};

std::string reasonToLeaveOut(const Column& column, const Column& target, bool isAnswer)
{
    return !column.problem.empty()           ? column.problem
           : isConstant(column)              ? "it is constant"
           : isNearlyEmpty(column, target)   ? "it is nearly empty"
           : column.kind == ColumnKind::Date ? std::string(lastResorts[0])
           : isAnswer                        ? std::string(lastResorts[1])
           : column.numbersTheRows           ? std::string(lastResorts[2])
                                             : "";
}

/// 0 if it cannot be the default target. A column of remarks, or one of hundreds of names, is one
/// only for want of a better.
int fitnessAsTarget(const Column& column)
{
    if (!column.problem.empty() || column.kind == ColumnKind::Date || isConstant(column)) {
        return 0;
    }
    const auto present = std::ssize(column.values) - column.missing();
    const auto needed = std::ssize(column.values) / (column.hasLabels() ? 2 : 10);
    static const auto remarks = splitText("remark,remarks,comment,comments,note,notes", ',');
    const bool isRemarks =
        column.hasLabels() && std::ranges::count(remarks, lowerCase(column.name)) != 0;
    return column.numbersTheRows || isRemarks || present < needed || column.labels.size() > 100 ? 1
                                                                                                : 2;
}

int defaultTarget(const Table& table, const std::function<bool(int)>& isFree)
{
    const int count = static_cast<int>(table.columns.size());
    // Reference tables put y before x, or before x1 and x2.
    const auto isX = [](const Column& column) {
        return column.name.starts_with('x') &&
               column.name.find_first_not_of("0123456789", 1) == std::string::npos;
    };
    if (count > 1 && table.columns[0].name == "y" && isFree(0) &&
        std::all_of(table.columns.begin() + 1, table.columns.end(), isX)) {
        return 0;
    }
    int best = -1;
    int fitness = 0;
    for (int c = 0; c < count; ++c) {
        const auto& column = table.columns[c];
        // A derived column is meant as an input, unless it derives from the target.
        const bool isEligible =
            !column.sources || best < 0 || std::ranges::count(*column.sources, best) != 0;
        if (const int own = isFree(c) && isEligible ? fitnessAsTarget(column) : 0;
            own > 0 && own >= fitness) {
            best = c;
            fitness = own;
        }
    }
    if (best < 0) {
        throw Error("{} has no column of numbers or categories that vary, to predict.", table.name);
    }
    return best;
}

void refuseInputsFromTargets(const Table& table, const std::vector<int>& inputs,
                             const std::vector<int>& targets)
{
    for (const int input : inputs) {
        const auto& column = table.columns[input];
        for (const int target : targets) {
            if (input == target) {
                throw Error("{} cannot be both a target and an input.", column.name);
            }
            if (column.sources && std::ranges::count(*column.sources, target) != 0) {
                throw Error("The input {} derives from the target {}, so it would give the answer "
                            "away. Derive it from other columns, or choose inputs without it.",
                            column.name, table.columns[target].name);
            }
        }
    }
}

std::vector<int> chosenColumns(const Table& table, const std::vector<std::string>& names,
                               const char* role)
{
    auto indices = table.indicesOf(names);
    for (const int index : indices) {
        if (const auto& column = table.columns[index]; !column.problem.empty()) {
            throw Error("{} cannot be {}: {}.{}", column.name, role, column.problem,
                        column.kind == ColumnKind::Text
                            ? " If it holds classes, set its kind to category."
                            : "");
        }
    }
    return indices;
}

void checkTargets(const Table& table, const std::vector<int>& targets)
{
    for (const int index : targets) {
        const auto& column = table.columns[index];
        if (isConstant(column)) {
            throw Error("The target {} is constant, so there is nothing to learn.", column.name);
        }
        if (column.kind == ColumnKind::Category && targets.size() > 1) {
            throw Error("{} is a category, and a category must be the only target.", column.name);
        }
    }
}

} // namespace

Roles::Roles(const Table& table, const RoleOptions& options, int leastRows)
    : targets(chosenColumns(table, options.targets, "a target")),
      inputs(chosenColumns(table, options.inputs, "an input"))
{
    if (table.rows() < leastRows) {
        throw Error("{} has too few rows: it has {}, and fitting needs at least {}.", table.name,
                    table.rows(), leastRows);
    }
    const int count = static_cast<int>(table.columns.size());
    for (const auto& [role, name] :
         {std::pair("group", options.group), {"uncertainty", options.uncertainty}}) {
        if (!name.empty()) {
            leftOut[table.indexOf(name)] = fmt::format("it is the {} column", role);
        }
    }
    if (targets.empty()) {
        targets = {defaultTarget(table, [&](int c) {
            return !leftOut.contains(c) && std::ranges::count(inputs, c) == 0;
        })};
    }
    checkTargets(table, targets);

    const bool chosen = !inputs.empty();
    const auto answers = answersTo(table, targets);
    for (int c = 0; c < count && !chosen; ++c) {
        if (std::ranges::count(targets, c) != 0 || leftOut.contains(c)) {
            continue;
        }
        if (auto reason = reasonToLeaveOut(table.columns[c], table.columns[targets.front()],
                                           std::ranges::count(answers, c) != 0);
            !reason.empty()) {
            leftOut[c] = std::move(reason);
        } else {
            inputs.push_back(c);
        }
    }
    // A date that cannot be read is for the user to settle, not for a counter to stand in for.
    const bool awaitsDates = std::ranges::any_of(table.columns, [](const Column& column) {
        return column.kind == ColumnKind::Date && !column.problem.empty();
    });
    for (const auto reason : lastResorts) {
        if (inputs.empty() && (reason == lastResorts.front() || !awaitsDates)) {
            std::erase_if(leftOut, [&](const auto& entry) {
                if (entry.second == reason) {
                    inputs.push_back(entry.first);
                }
                return entry.second == reason;
            });
        }
    }
    refuseInputsFromTargets(table, inputs, targets);
    if (inputs.empty()) {
        std::string reasons;
        for (const auto& [c, reason] : leftOut) {
            reasons += fmt::format(" {} is left out: {}.", table.columns[c].name, reason);
        }
        throw Error("{} has no column to predict {} from.{:.600}", table.name,
                    table.columns[targets.front()].name, reasons);
    }
}

Roles::Roles(const Table& table, const std::vector<std::string>& targetNames,
             const std::vector<std::string>& inputNames)
{
    const auto indexOf = [&](const std::string& name) { return table.indexOf(name); };
    std::ranges::transform(targetNames, std::back_inserter(targets), indexOf);
    std::ranges::transform(inputNames, std::back_inserter(inputs), indexOf);
}

std::vector<std::string> exactCombinations(const Table& table, const std::vector<int>& inputs)
{
    constexpr std::size_t mostColumns = 100;
    constexpr int mostRows = 2000;
    std::vector<const Column*> columns;
    for (const int c : inputs) {
        if (table.columns[c].kind == ColumnKind::Number && columns.size() < mostColumns) {
            columns.push_back(&table.columns[c]);
        }
    }
    Matrix x(0, static_cast<int>(columns.size()));
    for (int r = 0; r < table.rows(); r += 1 + table.rows() / mostRows) {
        if (std::ranges::none_of(columns,
                                 [r](auto* column) { return std::isnan(column->values[r]); })) {
            std::ranges::transform(columns, std::back_inserter(x.values),
                                   [r](auto* column) { return column->values[r]; });
            ++x.rows;
        }
    }
    if (x.rows < x.columns + 3) {
        return {};
    }
    standardiseColumns(x);
    const auto overlaps = gram(x);

    std::vector<std::string> sentences;
    std::vector<int> independent;
    for (int c = 0; c < x.columns; ++c) {
        const auto rows = overlaps.withRows(independent);
        const auto right = rows.withColumns(std::array{c});
        const auto weights =
            solvePositive(rows.withColumns(independent), right).value_or(Matrix(right.rows, 1));
        double rest = overlaps(c, c);
        std::vector<std::string> names;
        for (int i = 0; i < weights.rows; ++i) {
            rest -= weights(i, 0) * right(i, 0);
            if (std::abs(weights(i, 0)) > 1e-4) {
                names.push_back(columns[independent[i]]->name);
            }
        }
        if (rest > 1e-10 * x.rows) {
            independent.push_back(c);
        } else if (!names.empty()) {
            sentences.push_back(fmt::format(
                "{} is an exact linear combination of {}, so their effects cannot be told apart.",
                columns[c]->name, fmt::join(names, ", ")));
        }
    }
    return sentences;
}

} // namespace vitrine
