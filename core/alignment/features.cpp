#include "core/alignment/features.h"

#include "core/base/error.h"
#include "core/base/indices.h"
#include "core/base/text.h"
#include "core/rows/cells.h"
#include "core/rows/rows.h"
#include "core/rows/text_file.h"
#include "core/storage/csv.h"
#include "core/storage/npy.h"
#include "core/table_reading/table_reader.h"

#include <cmath>

namespace vitrine {
namespace {

bool countsUp(std::span<const double> values, double from)
{
    return values.size() > 2 && std::ranges::all_of(values, [&](double x) { return x == from++; });
}

/// Whether the values are the numbers of the rows, but out of order.
bool isShuffledIndex(std::vector<double> values)
{
    constexpr std::size_t beyondChance = 8;
    const bool inOrder = std::ranges::is_sorted(values);
    if (values.size() < beyondChance ||
        std::ranges::any_of(values, [](double x) { return std::isnan(x); })) {
        return false;
    }
    std::ranges::sort(values);
    return !inOrder && (countsUp(values, 0) || countsUp(values, 1));
}

int firstBlankLine(const Path& path)
{
    int blank = 0;
    bool started = false;
    bool resumed = false;
    openRows(path)->forEach([&](const Row& row) {
        const bool hasNumber = std::ranges::any_of(
            row.cells, [](const auto& cell) { return numberIn(cell).has_value(); });
        blank =
            blank == 0 && started && row.cells.size() > 1 && row.extent() == 0 ? row.line : blank;
        started |= hasNumber;
        resumed = blank > 0 && hasNumber;
        return !resumed;
    });
    return resumed ? blank : 0;
}

Features featuresOf(const Table& table, std::vector<std::string>& notes)
{
    Features features;
    std::vector<const Column*> numeric;
    for (const auto& column : table.columns) {
        if (!column.hasLabels() && isShuffledIndex(column.values)) {
            throw Error("The column {} of {} numbers the rows in another order. The first row must "
                        "be item 0, so sort by that column, or remove it.",
                        column.name, table.name);
        }
        if (column.hasLabels() && features.names.empty()) {
            for (const double label : column.values) {
                features.names.push_back(std::isnan(label) ? ""
                                                           : column.labels[std::lround(label)]);
            }
        } else if (column.kind == ColumnKind::Number && column.problem.empty() &&
                   !column.numbersTheRows && !countsUp(column.values, 0) &&
                   !countsUp(column.values, 1)) {
            numeric.push_back(&column);
        } else {
            notes.push_back(fmt::format("The column {} is not used as a feature.", column.name));
        }
    }
    features.values = Matrix(table.rows(), static_cast<int>(numeric.size()));
    for (int c = 0; c < features.values.columns; ++c) {
        features.values.setColumn(c, numeric[c]->values);
    }
    return features;
}

/// pandas heads unnamed columns 0, 1, 2, …, which look like a row of data.
std::optional<int> numberedHeaderLine(const Path& path)
{
    for (const auto& row : openRows(path)->sample(5)) {
        std::vector<double> numbers;
        for (const auto& cell : row.cells) {
            if (const auto number = parseNumber(cell)) {
                numbers.push_back(*number);
            }
        }
        if (numbers.size() > 2) {
            return countsUp(numbers, 0) ? std::optional(row.line) : std::nullopt;
        }
    }
    return std::nullopt;
}

} // namespace

Features readFeatures(const Path& path, std::vector<std::string>& notes)
{
    Features features;
    if (extensionOf(path) == ".npy") {
        features.values = decodeNpy(readFile(path), path.string());
    } else {
        Recipe recipe;
        recipe.hints.headerLine = numberedHeaderLine(path);
        const auto table = readTable(path.string(), recipe);
        notes.insert(notes.end(), table.notes.begin(), table.notes.end());
        features = featuresOf(table, notes);
        features.blankLine = firstBlankLine(path);
    }
    const auto& [rows, columns, values] = features.values;
    if (values.empty()) {
        throw Error("{} has no numbers. Features are a row of numbers for each item.",
                    path.string());
    }
    const auto bad = std::ranges::find_if_not(values, [](double x) { return std::abs(x) < 1e15; });
    if (const auto place = bad - values.begin(); bad != values.end()) {
        throw Error("Row {} of the numbers in {} has {} as feature {}.{}", place / columns + 1,
                    path.string(),
                    std::isnan(*bad) ? "a gap, or something that is not a number,"
                                     : fmt::to_string(*bad),
                    place % columns + 1, notes.empty() ? "" : ' ' + notes.back());
    }
    return features;
}

std::vector<std::string> readNames(const Path& path)
{
    std::string text;
    readText(path, {}, [&](const std::string& piece) {
        text += piece;
        return true;
    });
    std::ranges::replace(text, '\r', '\n');
    auto lines = splitText(text, '\n');
    std::erase(lines, "");
    return {lines.begin(), lines.end()};
}

void writeFeatures(const Path& path, const Features& features)
{
    const auto& values = features.values;
    const auto& names = features.names;
    if (extensionOf(path) == ".npy") {
        writeFile(path, encodeNpy(toArray(values)));
        return;
    }
    if (extensionOf(path) != ".csv") {
        throw Error("Features are written as .npy or .csv, and {} is neither.", path.string());
    }
    auto text = fmt::format("{}feature{}\n", names.empty() ? "" : "name,",
                            fmt::join(allIndices(values.columns, 1), ",feature"));
    for (int r = 0; r < values.rows; ++r) {
        text += fmt::format("{}{:.9g}\n", names.empty() ? "" : csvCell(names[r]) + ',',
                            fmt::join(std::span(values.row(r), values.columns), ","));
    }
    writeFile(path, text);
}

} // namespace vitrine
