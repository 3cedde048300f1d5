#include "core/table_data/table_preview.h"

#include "core/base/error.h"

namespace vitrine {
namespace {

constexpr int bins = 24;

ColumnPreview previewOf(const Column& column)
{
    ColumnPreview preview{column.name,      column.kind, column.unit, ColumnPreview::Role::Unused,
                          column.missing(), {},          {}};
    const auto values = column.present();
    if (values.empty()) {
        return preview;
    }
    const auto counts =
        histogram(values, column.hasLabels() ? std::min<int>(bins, column.labels.size()) : bins);
    const auto [low, high] = counts.range;
    preview.histogram = counts.counts;
    if (column.hasLabels()) {
        const auto first =
            std::span(column.labels).first(std::min<std::size_t>(column.labels.size(), 4));
        preview.summary = fmt::format("{} values: {:.60}{}", column.labels.size(),
                                      fmt::to_string(fmt::join(first, ", ")),
                                      first.size() < column.labels.size() ? ", …" : "");
    } else if (column.kind == ColumnKind::Date) {
        preview.summary = dateText(low) + " to " + dateText(high);
    } else {
        preview.summary = fmt::format("{:.6g} to {:.6g}", low, high);
    }
    return preview;
}

std::string planOf(const TableData& data)
{
    const auto& encoding = data.encoding();
    const auto targets = namesOf(encoding.targets);
    return fmt::format("{} {} from {} input{}. A network has {} rows to train on, {} to validate "
                       "and {} to test.",
                       encoding.classifies() ? "Classify" : "Predict", fmt::join(targets, ", "),
                       encoding.inputs.size(), encoding.inputs.size() == 1 ? "" : "s",
                       data.rows(Part::Train).size(), data.rows(Part::Validation).size(),
                       data.rows(Part::Test).size());
}

} // namespace

TablePreview previewTable(const std::string& source, const Settings& settings, std::uint64_t seed)
{
    const auto table = loadTable(source, settings);
    TablePreview preview{table->rows(),
                         {},
                         table->notes,
                         {},
                         {},
                         table->headerLine,
                         table->lines.empty() ? 0 : table->lines.front()};
    std::ranges::transform(table->columns, std::back_inserter(preview.columns), previewOf);
    const auto mark = [&](const std::string& name, ColumnPreview::Role role) {
        if (const int index = table->find(name); index >= 0) {
            preview.columns[index].role = role;
        }
    };
    auto inputs = settings.texts("inputs");
    auto targets = settings.texts("target");
    try {
        const auto data = TableData::load(source, settings, seed);
        preview.notes = data->notes();
        preview.plan = planOf(*data);
        inputs = namesOf(data->encoding().inputs);
        targets = namesOf(data->encoding().targets);
        for (const auto& input : data->encoding().inputs) {
            preview.columns[table->indexOf(input.name())].unit = input.unit;
        }
    } catch (const Error& error) {
        preview.problem = error.what();
    }
    std::ranges::for_each(inputs,
                          [&](const auto& name) { mark(name, ColumnPreview::Role::Input); });
    std::ranges::for_each(targets,
                          [&](const auto& name) { mark(name, ColumnPreview::Role::Target); });
    return preview;
}

} // namespace vitrine
