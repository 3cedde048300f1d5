#include "core/table_models/predictions.h"

#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/features/losses.h"
#include "core/storage/csv.h"

namespace vitrine {
namespace {

bool isOutside(const ColumnCoding& input, double value)
{
    return !std::isnan(value) && !input.range.contains(value);
}

std::string headerOf(const Encoding& encoding, bool hasIntervals,
                     const std::vector<const Column*>& kept)
{
    std::vector<std::string> names;
    names.reserve(encoding.targets.size());
    for (const auto& target : encoding.targets) {
        names.push_back(encoding.targets.size() > 1 ? "prediction_" + target.name() : "prediction");
    }
    names.insert(names.end(), {"outside_training_range", "has_gaps", "line"});
    for (const auto& level : encoding.targets.front().levels) {
        names.push_back("probability_" + level);
    }
    if (hasIntervals) {
        names.insert(names.end(), {"lower", "upper"});
    }
    for (const auto* column : kept) {
        auto name = column->name;
        while (std::ranges::count(names, name) != 0) {
            name += "_input";
        }
        names.push_back(name);
    }
    std::ranges::transform(names, names.begin(), csvCell);
    return fmt::format("{}\n", fmt::join(names, ","));
}

std::string cellOf(double value)
{
    return std::isnan(value) ? "" : fmt::to_string(value);
}

std::string cellOf(const Column& column, int row)
{
    return column.cells.empty() ? cellOf(column.values[row]) : column.cells[row];
}

} // namespace

WhatIf whatIf(const TablePredictor& model, const std::vector<double>& values)
{
    const auto& encoding = model.encoding();
    Matrix row(1, static_cast<int>(encoding.inputs.size()), NAN);
    std::copy_n(values.begin(), std::min(values.size(), row.values.size()), row.values.begin());
    WhatIf result{{}, {}, encoding.features(row)};
    for (int i = 0; i < row.columns; ++i) {
        if (isOutside(encoding.inputs[i], row(0, i))) {
            result.outside.push_back(encoding.inputs[i].name());
        }
    }
    const auto outputs = model.outputs(result.features);
    const auto predicted = encoding.predictions(outputs);
    for (int k = 0; k < predicted.columns; ++k) {
        const auto& target = encoding.targets[k];
        const double value = predicted(0, k);
        result.lines.push_back(
            target.isCategory()
                ? fmt::format("{} = {} ({:.0f}%)", target.name(),
                              target.levels[static_cast<int>(value)],
                              100 * softmaxRows(outputs)(0, static_cast<int>(value)))
                : fmt::format("{} = {:.5g}", target.name(), value));
    }
    return result;
}

Predictions predictFor(const TablePredictor& model, const PredictionRequest& request,
                       const Progress& progress)
{
    const auto& encoding = model.encoding();
    const double level = request.level.value_or(0.9);
    const Matrix noRows(0, static_cast<int>(encoding.featureInputs().size()));
    const bool hasIntervals = model.margins(noRows, level).has_value();
    if (request.level && !hasIntervals) {
        throw Error("This model gives no intervals, so it takes no level. A formula does.");
    }
    const auto table = model.readOther(
        {request.source, request.settings, RowsWanted::Every, !request.keep.empty()});
    const CodedColumns inputs(table, encoding.inputs);
    std::vector<const Column*> kept;
    for (const int index : table.indicesOf(request.keep)) {
        kept.push_back(&table.columns[index]);
    }
    const auto known = model.knownGroups();
    std::map<int, std::vector<int>> linesOfUnknownGroups; // by input
    auto csv = headerOf(encoding, hasIntervals, kept);
    forChunks(allIndices(table.rows()), [&](std::span<const int> rows) {
        progress.report("Predicting", 1.0 * rows.front() / table.rows());
        const auto values = inputs.values(rows);
        const auto features = encoding.features(values);
        const auto outputs = model.outputs(features);
        auto predicted = encoding.predictions(outputs);
        const auto probabilities = encoding.classifies() ? softmaxRows(outputs) : Matrix();
        const auto margins = model.margins(features, level);
        for (int r = 0; r < values.rows; ++r) {
            if (const int input = unknownGroupIn(values.row(r), known, encoding); input >= 0) {
                predicted(r, 0) = NAN;
                linesOfUnknownGroups[input].push_back(table.lines[rows[r]]);
            }
            for (int k = 0; k < predicted.columns; ++k) {
                const auto& levels = encoding.targets[k].levels;
                csv += (levels.empty() ? cellOf(predicted(r, k))
                                       : csvCell(levels[static_cast<int>(predicted(r, k))])) +
                       ',';
            }
            bool outside = false;
            bool gaps = false;
            for (int i = 0; i < values.columns; ++i) {
                outside = outside || isOutside(encoding.inputs[i], values(r, i));
                gaps = gaps || std::isnan(values(r, i));
            }
            csv += fmt::format("{:d},{:d},{}", outside, gaps, table.lines[rows[r]]);
            for (int k = 0; k < probabilities.columns; ++k) {
                csv += ',' + cellOf(probabilities(r, k));
            }
            if (margins) {
                csv += fmt::format(",{},{}", cellOf(predicted(r, 0) - (*margins)[r]),
                                   cellOf(predicted(r, 0) + (*margins)[r]));
            }
            for (const auto* column : kept) {
                csv += ',' + csvCell(cellOf(*column, rows[r]));
            }
            csv += '\n';
        }
    });
    auto notes = table.notes;
    std::ranges::copy(inputs.notesOnUnknownLabels(), std::back_inserter(notes));
    for (const auto& [input, lines] : linesOfUnknownGroups) {
        notes.push_back(fmt::format("There is no prediction for {}, the first on line {}: the "
                                    "formula has no constants for that value of {}.",
                                    counted(lines.size(), "row"), lines.front(),
                                    encoding.inputs[input].name()));
    }
    return {std::move(csv), std::move(notes)};
}

Scores roundedScores(const ModelFormula& formula, int digits, const TableData& data)
{
    constexpr std::size_t mostRows = 5000;
    return roundedScores(formula, digits, data.encoding(), data.sample(Part::Test, mostRows));
}

} // namespace vitrine
