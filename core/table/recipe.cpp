#include "core/table/recipe.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formula/parser.h"

#include <cmath>

namespace vitrine {
namespace {

std::vector<std::pair<std::string, std::string>>
pairsIn(const Settings& settings, const std::string& key, const char* example, bool lastEquals)
{
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const std::string_view item : settings.texts(key)) {
        const auto equals = lastEquals ? item.rfind('=') : item.find('=');
        if (equals == item.npos || trimmed(item.substr(equals + 1)).empty()) {
            throw Error(R"(The setting {} takes entries like "{}", not "{}".)", key, example, item);
        }
        pairs.emplace_back(trimmed(item.substr(0, equals)), trimmed(item.substr(equals + 1)));
    }
    return pairs;
}

ColumnKind kindNamed(const std::string& name)
{
    for (const auto kind :
         {ColumnKind::Number, ColumnKind::Category, ColumnKind::Date, ColumnKind::Text}) {
        if (nameOf(kind) == lowerCase(name)) {
            return kind;
        }
    }
    throw Error(R"(A column's kind is number, category, date or text, not "{}".)", name);
}

/// NaN where an input is missing or the formula is undefined.
std::vector<double> valuesOf(const Table& table, const std::string& formula)
{
    Vocabulary vocabulary{table.names(), false, [&](int index, const std::string& text) -> double {
                              const auto& column = table.columns[index];
                              if (const auto date = dateIn(text, DateOrder::YearFirst);
                                  date && column.kind == ColumnKind::Date) {
                                  return *date;
                              }
                              const int level = findText(column.labels, text);
                              if (level < 0) {
                                  throw Error(R"({} has no value "{}".)", column.name, text);
                              }
                              return level;
                          }};
    const auto expression = parseFormula(formula, vocabulary);
    const auto used = expression.variables();
    std::vector<double> row(table.columns.size());
    std::vector<double> values(table.rows());
    for (int r = 0; r < table.rows(); ++r) {
        for (const int c : used) {
            row[c] = table.columns[c].values[r];
        }
        const double value = evaluate(expression, row.data()).value;
        values[r] = std::isfinite(value) ? value : NAN;
    }
    return values;
}

} // namespace

SettingSpecs tableSettings()
{
    using enum SettingSpec::Type;
    constexpr unsigned data = SettingSpec::Data;
    constexpr unsigned rare = SettingSpec::Data | SettingSpec::Rare;
    constexpr unsigned byColumn = SettingSpec::Data | SettingSpec::ByColumn;
    return {
        {"target", "Targets", "The columns to predict. The default is the last that can be used.",
         TextList, "", 0, 0, byColumn},
        {"inputs", "Inputs", "The columns to predict from. The default is all that can be used.",
         TextList, "", 0, 0, byColumn},
        {"kind", "Kinds", "Overrides the kinds of columns, like: origin=category", TextList, "", 0,
         0, byColumn},
        {"rename", "Names", "Renames columns, like: X1=frequency", TextList, "", 0, 0, byColumn},
        {"filter", "Keep rows where", R"(A condition, like: age > 7 and `site name` == "north")",
         Text, "", 0, 0, data},
        {"derive", "Add columns",
         "Formulas of the other columns, like: ratio = water / cement; area = r^2", TextList, "", 0,
         0, data},
        {"split",
         "Test rows",
         "Which rows are held out: random ones, whole groups, or the last ones.",
         Choice,
         "random",
         0,
         0,
         data,
         {"random", "group", "last"}},
        {"group", "Group column", "With split=group, rows that agree in this column stay together.",
         Text, "", 0, 0, data},
        {"test", "Test file", "Another table to take the test rows from.", Text, "", 0, 0, data},
        {"sheet", "Sheet", "The sheet of a workbook. The default is the fullest.", Text, "", 0, 0,
         data},
        {"header_row",
         "Header row",
         "The line that has the names; 0 if there is none.",
         Integer,
         "auto",
         0,
         1e6,
         data,
         {"auto"}},
        {"test_share", "Test share", "The share of rows that only report.", Number, "0.1", 0.01,
         0.5, rare},
        {"validation_share", "Validation share",
         "The share of rows that steer stopping, pruning and choices.", Number, "0.1", 0.01, 0.5,
         rare},
        {"log_scale", "Log scale",
         "Whether positive columns that span decades are fitted by their logarithm.", Flag, "true",
         0, 0, rare},
        {"uncertainty", "Uncertainty column",
         "Each row's standard error in the target; surer rows then count for more.", Text, "", 0, 0,
         rare},
        {"decimal",
         "Decimal mark",
         "How the file writes one and a half: 1.5 or 1,5.",
         Choice,
         "auto",
         0,
         0,
         rare,
         {"point", "comma", "auto"}},
        {"date_order",
         "Date order",
         "Whether the year, the day or the month comes first.",
         Choice,
         "auto",
         0,
         0,
         rare,
         {"ymd", "dmy", "mdy", "auto"}},
    };
}

Recipe::Recipe(const Settings& settings)
    : sheet(settings.text("sheet")), derived(pairsIn(settings, "derive", "ratio = a / b", false)),
      filter(settings.text("filter"))
{
    if (!settings.isAuto("header_row")) {
        hints.headerLine = settings.integer("header_row");
    }
    if (!settings.isAuto("decimal")) {
        hints.mark = settings.choice<DecimalMark>("decimal");
    }
    if (!settings.isAuto("date_order")) {
        dateOrder = settings.choice<DateOrder>("date_order");
    }
    for (const auto& [from, to] : pairsIn(settings, "rename", "old=new", false)) {
        renames[from] = to;
    }
    for (const auto& [name, kind] : pairsIn(settings, "kind", "origin=category", true)) {
        kinds[name] = kindNamed(kind);
    }
}

void addDerivedColumn(Table& table, const std::string& name, const std::string& formula)
{
    if (name.empty() || table.find(name) >= 0) {
        throw Error(R"(A derived column needs a new name, and "{}" is not one.)", name);
    }
    table.columns.push_back({name, ColumnKind::Number, valuesOf(table, formula)});
}

void filterRows(Table& table, const std::string& condition)
{
    const auto holds = valuesOf(table, condition);
    for (auto& column : table.columns) {
        std::vector<double> kept;
        for (std::size_t r = 0; r < holds.size(); ++r) {
            if (holds[r] > 0) {
                kept.push_back(column.values[r]);
            }
        }
        column.values = std::move(kept);
    }
    table.notes.push_back(
        fmt::format("The filter keeps {} of {} rows.", table.rows(), holds.size()));
}

} // namespace vitrine
