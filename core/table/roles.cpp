#include "core/table/roles.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/numeric/linear_algebra.h"

#include <algorithm>
#include <cmath>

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

std::string reasonToLeaveOut(const Column& column, const Column& target)
{
    return !column.problem.empty()         ? column.problem
           : isConstant(column)            ? "it is constant"
           : isNearlyEmpty(column, target) ? "it is nearly empty"
                                           : column.leftOutBecause;
}

/// "a,b" means two columns, unless the table has one of that name.
std::vector<std::string> splitAtCommas(const Table& table, const std::vector<std::string>& names)
{
    std::vector<std::string> all;
    for (const auto& name : names) {
        const auto parts = splitText(name, ',');
        if (table.find(name) < 0 && std::ranges::all_of(parts, [&](const auto& part) {
                return table.find(std::string(part)) >= 0;
            })) {
            all.insert(all.end(), parts.begin(), parts.end());
        } else {
            all.push_back(name);
        }
    }
    return all;
}

std::vector<int> chosenColumns(const Table& table, const std::vector<std::string>& names,
                               const char* role)
{
    std::vector<int> indices;
    for (const auto& name : splitAtCommas(table, names)) {
        const int index = table.indexOf(name);
        if (const auto& column = table.columns[index]; !column.problem.empty()) {
            throw Error("{} cannot be {}: {}.{}", column.name, role, column.problem,
                        column.kind == ColumnKind::Text
                            ? " If it holds classes, set its kind to category."
                            : "");
        }
        if (std::ranges::count(indices, index) == 0) {
            indices.push_back(index);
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

Roles::Roles(const Table& table, const Settings& settings)
    : targets(chosenColumns(table, settings.texts("target"), "a target")),
      inputs(chosenColumns(table, settings.texts("inputs"), "an input"))
{
    constexpr int leastRows = 5;
    if (table.rows() < leastRows) {
        throw Error("{} has too few rows: it has {}, and fitting needs at least {}.", table.name,
                    table.rows(), leastRows);
    }
    const int count = static_cast<int>(table.columns.size());
    for (const auto* key : {"group", "uncertainty"}) {
        if (const auto& name = settings.text(key); !name.empty()) {
            leftOut[table.indexOf(name)] = fmt::format("it is the {} column", key);
        }
    }
    for (int c = count - 1; c >= 0 && targets.empty(); --c) {
        const auto& column = table.columns[c];
        if (column.problem.empty() && column.leftOutBecause.empty() && !leftOut.contains(c) &&
            std::ranges::count(inputs, c) == 0) {
            targets = {c};
        }
    }
    if (targets.empty()) {
        throw Error("{} has no column of numbers or categories to predict.", table.name);
    }
    checkTargets(table, targets);

    const bool chosen = !inputs.empty();
    for (int c = 0; c < count; ++c) {
        const bool isTarget = std::ranges::count(targets, c) != 0;
        if (isTarget && std::ranges::count(inputs, c) != 0) {
            throw Error("{} cannot be both a target and an input.", table.columns[c].name);
        }
        if (chosen || isTarget || leftOut.contains(c)) {
            continue;
        }
        if (auto reason = reasonToLeaveOut(table.columns[c], table.columns[targets.front()]);
            !reason.empty()) {
            leftOut[c] = std::move(reason);
        } else {
            inputs.push_back(c);
        }
    }
    if (inputs.empty()) {
        std::string reasons;
        for (const auto& [c, reason] : leftOut) {
            reasons += fmt::format(" {} is left out: {}.", table.columns[c].name, reason);
        }
        throw Error("{} has no column to predict {} from.{:.600}", table.name,
                    table.columns[targets.front()].name, reasons);
    }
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
            names.insert(names.end(), std::abs(weights(i, 0)) > 1e-4 ? 1 : 0,
                         columns[independent[i]]->name);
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
