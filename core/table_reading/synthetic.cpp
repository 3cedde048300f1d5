#include "core/table_reading/synthetic.h"

#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/formula/parser.h"
#include "core/rows/rows.h"

#include <map>

namespace vitrine {
namespace {

double constantIn(std::string_view text)
{
    Vocabulary none;
    return parseFormula(text, none).value;
}

std::pair<std::string, std::string_view> splitAssignment(std::string_view text,
                                                         const char* usualName)
{
    const auto equals = text.find('=');
    return equals == text.npos
               ? std::pair(std::string(usualName), text)
               : std::pair(std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1));
}

} // namespace

Table synthesiseTable(const std::string& source)
{
    const auto parts = splitText(std::string_view(source).substr(source.find(':') + 1), ';');
    const auto [target, formula] = splitAssignment(parts.front(), "f");
    Vocabulary vocabulary{.open = true};
    const auto expression = parseFormula(formula, vocabulary);

    auto names = vocabulary.names;
    std::map<std::string, Interval> ranges;
    std::map<std::string, double> options{{"rows", 1000}, {"noise", 0}, {"seed", 0}};
    for (const auto part : std::span(parts).subspan(1)) {
        const auto [name, value] = splitAssignment(part, "");
        if (const auto dots = value.find(".."); dots != value.npos && !name.empty()) {
            ranges[name] = {constantIn(value.substr(0, dots)), constantIn(value.substr(dots + 2))};
            names.insert(names.end(), std::ranges::count(names, name) == 0 ? 1 : 0, name);
        } else if (options.contains(name)) {
            options[name] = constantIn(value);
        } else if (!part.empty()) {
            throw Error(
                R"(After a formula come ranges like "x = 0..1", rows, noise and seed, not "{}".)",
                part);
        }
    }
    if (!(options["rows"] >= 1 && options["rows"] <= maxRows) ||
        std::ranges::count(names, target) != 0) {
        throw Error(
            "A formula's data has from 1 to {} rows, and a target that is not one of its inputs.",
            maxRows);
    }
    requireMemory(16.0 * options["rows"] * std::ssize(names), "This table");

    auto random = randomFor(std::llround(options["seed"]), Stream::Data);
    Matrix x(static_cast<int>(options["rows"]), static_cast<int>(names.size()));
    Table table{"The formula's data", {}};
    for (int c = 0; c < x.columns; ++c) {
        const auto range = ranges.try_emplace(names[c], Interval{-1, 1}).first->second;
        for (int r = 0; r < x.rows; ++r) {
            x(r, c) = range.at(randomUniform(random));
        }
        table.columns.push_back({names[c], ColumnKind::Number, x.column(c)});
    }
    auto y = evaluate(expression, x);
    if (!std::ranges::all_of(y, [](double value) { return std::isfinite(value); })) {
        throw Error(R"(The formula "{}" is undefined on part of its ranges.)", trimmed(formula));
    }
    const double spread = options["noise"] * deviation(y);
    for (double& value : y) {
        value += spread * randomNormal(random);
    }
    table.columns.push_back({target, ColumnKind::Number, std::move(y)});
    return table;
}

} // namespace vitrine
