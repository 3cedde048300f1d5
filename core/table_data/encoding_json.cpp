#include "core/table_data/encoding_json.h"

#include "core/base/error.h"
#include "core/features/style_names.h"
#include "core/rows/cells.h"
#include "core/storage/json_by_name.h"

namespace vitrine {

VITRINE_JSON_BY_NAME(ColumnKind, columnKindNames)
VITRINE_JSON_BY_NAME(DecimalMark, decimalMarkNames)
VITRINE_JSON_BY_NAME(DateOrder, dateOrderNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Axis, name, offset, scale, logarithmic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElapsedTime, origin, secondsPerUnit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnCoding, axis, kind, levels, range, usual, unit, elapsed)

void to_json(Json& json, const ColumnStyle& style)
{
    json = {{"kind", style.kind},
            {"codesBelow", style.codesBelow},
            {"gapLikeLabels", style.gapLikeLabels}};
    if (style.mark) {
        json["mark"] = *style.mark;
    }
    if (style.dateOrder) {
        json["dateOrder"] = *style.dateOrder;
    }
}

void from_json(const Json& json, ColumnStyle& style)
{
    style = {json.at("kind"), {}, {}, json.at("codesBelow"), json.at("gapLikeLabels")};
    if (json.contains("mark")) {
        style.mark = json["mark"].get<DecimalMark>();
    }
    if (json.contains("dateOrder")) {
        style.dateOrder = json["dateOrder"].get<DateOrder>();
    }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableStyle, separator, columns, isVersion1)

namespace {

/// Format version 1 has no styles. Its dates count days from 1970, it takes -999 for a number, and
/// its levels show which words it took for labels.
Json fromVersion1(Json json)
{
    TableStyle table{0, {}, true};
    for (const auto* role : {"inputs", "targets"}) {
        for (auto& coding : json.at(role)) {
            auto& style = table.columns[coding.at("axis").at("name")];
            style.kind = coding.at("kind");
            if (const int order = coding.at("dateOrder"); order != 0) {
                style.dateOrder = order == 1 ? DateOrder::DayFirst : DateOrder::MonthFirst;
            }
            style.gapLikeLabels = coding.at("levels");
            std::erase_if(style.gapLikeLabels, [](const auto& level) { return !isGap(level); });
            coding["unit"] = style.kind == ColumnKind::Date ? ElapsedTime().unit() : "";
            coding["elapsed"] = ElapsedTime();
        }
    }
    json["style"] = table;
    return json;
}

} // namespace

Json encodingToJson(const Encoding& encoding)
{
    return {{"inputs", encoding.inputs}, {"targets", encoding.targets}, {"style", encoding.style}};
}

Encoding encodingFromJson(const Json& stored)
{
    const auto json = stored.contains("style") ? stored : fromVersion1(stored);
    Encoding encoding{json.at("inputs"), json.at("targets"), json.at("style")};
    const auto invalid = [](const ColumnCoding& c) {
        return c.isCategory() ? !(c.usual >= 0 && c.usual < static_cast<double>(c.levels.size()))
                              : !c.levels.empty();
    };
    const bool mixed = encoding.targets.size() > 1 &&
                       std::ranges::any_of(encoding.targets, &ColumnCoding::isCategory);
    if (encoding.inputs.empty() || encoding.targets.empty() || mixed ||
        std::ranges::any_of(encoding.inputs, invalid) ||
        std::ranges::any_of(encoding.targets, invalid)) {
        throw Error("The description of its columns is invalid.");
    }
    return encoding;
}

} // namespace vitrine
