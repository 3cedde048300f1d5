#include "core/settings/settings.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/storage/json.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

using Type = SettingSpec::Type;

std::string checkedNumber(const SettingSpec& spec, std::string_view text)
{
    const bool whole = spec.type == Type::Integer || spec.type == Type::IntegerList;
    const auto value = parseNumber(text);
    if (!value || *value < spec.low || *value > spec.high ||
        (whole && *value != std::round(*value))) {
        throw Error(R"(The setting {} takes {} from {} to {}, not "{}".)", spec.key,
                    whole ? "whole numbers" : "numbers", spec.low, spec.high, text);
    }
    return fmt::format("{}", *value);
}

std::string checkedList(const SettingSpec& spec, std::string_view text)
{
    if (text.starts_with('[') && text.ends_with(']')) {
        text = trimmed(text.substr(1, text.size() - 2));
    }
    std::vector<std::string> items;
    if (!text.empty()) {
        for (const auto item : splitText(text, ',')) {
            items.push_back(checkedNumber(spec, item));
        }
    }
    return fmt::format("{}", fmt::join(items, ","));
}

std::vector<std::string> itemsOf(std::string_view text)
{
    const auto json = text.starts_with("[\"") ? Json::parse(text, nullptr, false) : Json();
    if (json.is_array() && std::ranges::all_of(json, &Json::is_string)) {
        return json.get<std::vector<std::string>>();
    }
    const auto pieces = splitText(text, ';');
    std::vector<std::string> items(pieces.begin(), pieces.end());
    std::erase(items, "");
    return items;
}

} // namespace

std::string SettingSpec::checked(std::string_view text) const
{
    auto word = lowerCase(trimmed(text));
    if (std::ranges::count(choices, word) != 0) {
        return word;
    }
    switch (type) {
    case Type::Number:
    case Type::Integer:
        return checkedNumber(*this, word);
    case Type::IntegerList:
    case Type::NumberList:
        return checkedList(*this, word);
    case Type::Text:
        return std::string(trimmed(text));
    case Type::TextList:
        return textList(itemsOf(trimmed(text)));
    case Type::Flag:
        if (word == "true" || word == "1" || word == "yes" || word == "on") {
            return "true";
        }
        if (word == "false" || word == "0" || word == "no" || word == "off") {
            return "false";
        }
        throw Error(R"(The setting {} is true or false, not "{}".)", key, text);
    case Type::Choice:
        break;
    }
    throw Error(R"(The setting {} is one of {}, not "{}".)", key, fmt::join(choices, ", "), text);
}

Settings::Settings(const SettingSpecs& specs, const SettingValues& values) : m_specs(&specs)
{
    for (const auto& spec : specs) {
        m_values[spec.key] = spec.initial;
    }
    for (const auto& [key, value] : values) {
        set(key, value);
    }
}

void Settings::set(const std::string& key, std::string_view text)
{
    m_values[key] = spec(key).checked(text);
}

const SettingSpec& Settings::spec(const std::string& key) const
{
    const auto found = std::ranges::find(*m_specs, key, &SettingSpec::key);
    if (found != m_specs->end()) {
        return *found;
    }
    std::vector<std::string> keys(m_specs->size());
    std::ranges::transform(*m_specs, keys.begin(), &SettingSpec::key);
    throw Error(R"(This model has no setting "{}". Its settings are: {}.)", key,
                fmt::join(keys, ", "));
}

std::vector<double> Settings::numbers(const std::string& key) const
{
    std::vector<double> values;
    for (const auto item : splitText(text(key), ',')) {
        if (const auto value = parseNumber(item)) {
            values.push_back(*value);
        }
    }
    return values;
}

std::vector<int> Settings::integers(const std::string& key) const
{
    const auto values = numbers(key);
    return {values.begin(), values.end()};
}

std::vector<std::string> Settings::texts(const std::string& key) const
{
    return itemsOf(text(key));
}

SettingSpecs joined(std::initializer_list<SettingSpecs> lists)
{
    SettingSpecs all;
    for (const auto& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

SettingSpec orAuto(SettingSpec spec)
{
    spec.choices.emplace_back("auto");
    spec.help += " With auto, Vitrine chooses.";
    return spec;
}

std::string textList(const std::vector<std::string>& items)
{
    auto plain = fmt::to_string(fmt::join(items, "; "));
    return itemsOf(plain) == items ? plain : jsonText(items);
}

} // namespace vitrine
