#include "core/table_reading/recipe.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/features/split.h"
#include "core/features/style_names.h"
#include "core/table_reading/labels.h"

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
        pairs.emplace_back(composed(item.substr(0, equals)), composed(item.substr(equals + 1)));
    }
    return pairs;
}

ColumnKind kindNamed(const std::string& name)
{
    if (const auto kind = columnKindNames.find(lowerCase(name))) {
        return *kind;
    }
    throw Error(R"(A column's kind is number, category, date or text, not "{}".)", name);
}

} // namespace

SettingSpecs fileSettings()
{
    using enum SettingSpec::Type;
    constexpr unsigned data = SettingSpec::Data;
    constexpr unsigned rare = SettingSpec::Data | SettingSpec::Rare;
    return {
        {"sheet", "Sheet", "The sheet of a workbook. The default is the fullest visible one.", Text,
         "", 0, 0, data},
        orAuto({"header_row", "Header row", "The line that has the names; 0 if there is none.",
                Integer, "auto", 0, 1e6, data}),
        orAuto({"first_row", "First row", "The line where the data starts.", Integer, "auto", 1,
                1e6, rare}),
        {"encoding", "Encoding",
         "How a text file without a byte-order mark stores its letters, such as windows-1252.",
         Text, "utf-8", 0, 0, rare},
        orAuto({"decimal", "Decimal mark", "How the file writes one and a half: 1.5 or 1,5.",
                Choice, "auto", 0, 0, rare, decimalMarkNames.names()}),
        orAuto({"date_order", "Date order", "Whether the year, the day or the month comes first.",
                Choice, "auto", 0, 0, rare, dateOrderNames.names()}),
    };
}

SettingSpecs tableSettings()
{
    using enum SettingSpec::Type;
    constexpr unsigned data = SettingSpec::Data;
    constexpr unsigned rare = SettingSpec::Data | SettingSpec::Rare;
    constexpr unsigned byColumn = SettingSpec::Data | SettingSpec::ByColumn;
    const SettingSpecs roles{
        {"target", "Targets", "The columns to predict. The default is the last that can be one.",
         TextList, "", 0, 0, byColumn},
        {"inputs", "Inputs", "The columns to predict from. The default is all that can be used.",
         TextList, "", 0, 0, byColumn},
        {"kind", "Kinds", "Overrides the kinds of columns, like: origin=category", TextList, "", 0,
         0, byColumn},
        {"rename", "Names", "Renames columns, like: X1=frequency", TextList, "", 0, 0, byColumn},
        {"filter", "Keep rows where", R"(A condition, like: age > 7 and `site name` == "north")",
         Text, "", 0, 0, data},
        {"leave_out", "Leave out lines",
         "Rows to leave out, by their lines in the file, like: 7, 12", IntegerList, "", 1, 1e9,
         data},
        {"derive", "Add columns",
         "Formulas of the other columns, like: ratio = water / cement; area = r^2", TextList, "", 0,
         0, data},
        {"split", "Test rows",
         "Which rows are held out: random ones, whole groups, or the last ones.", Choice, "random",
         0, 0, data, splitNames.names()},
        {"group", "Group column", "With split=group, rows that agree in this column stay together.",
         Text, "", 0, 0, data},
        {"test", "Test file", "Another table to take the test rows from.", Text, "", 0, 0, data},
        {"test_share", "Test share", "The share of rows that only report; 0 for none.", Number,
         "0.1", 0, 0.5, rare},
        {"validation_share", "Validation share",
         "The share of rows that steer stopping, pruning and choices.", Number, "0.1", 0.01, 0.5,
         rare},
        {"log_scale", "Log scale",
         "Whether positive columns that span decades are fitted by their logarithm.", Flag, "true",
         0, 0, rare},
        {"uncertainty", "Uncertainty column",
         "Each row's standard error in the target; surer rows then count for more.", Text, "", 0, 0,
         rare},
        {"missing_codes", "−999 is missing",
         "Whether a code such as −999 or −9999 counts as missing where it lies far off the "
         "column's other values.",
         Flag, "true", 0, 0, rare},
    };
    return joined({roles, fileSettings()});
}

Recipe::Recipe(const Settings& settings)
    : sheet(settings.text("sheet")), encoding(settings.text("encoding")),
      mark(decimalMarkNames.find(settings.text("decimal"))),
      dateOrder(dateOrderNames.find(settings.text("date_order"))),
      findsMissingValueCodes(settings.flag("missing_codes")),
      derived(pairsIn(settings, "derive", "ratio = a / b", false)), filter(settings.text("filter")),
      leftOutLines(settings.integers("leave_out"))
{
    if (!settings.isAuto("header_row")) {
        hints.headerLine = settings.integer("header_row");
    }
    if (!settings.isAuto("first_row")) {
        hints.firstLine = settings.integer("first_row");
    }
    for (const auto& [from, to] : pairsIn(settings, "rename", "old=new", false)) {
        renames[from] = to;
    }
    for (const auto& [name, kind] : pairsIn(settings, "kind", "origin=category", true)) {
        kinds[name] = kindNamed(kind);
    }
}

} // namespace vitrine
