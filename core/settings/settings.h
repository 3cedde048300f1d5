#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

/// One thing that a user can set. The form in the window and `train --help` are made from these.
struct SettingSpec {
    enum class Type { Number, Integer, Flag, Choice, IntegerList, NumberList, Text, TextList };
    /// A live setting applies from the next step; any other starts the model afresh.
    /// A data setting says how to read the data, and a by-column one is edited column by column.
    enum Trait : unsigned { Live = 1, Rare = 2, Data = 4, ByColumn = 8 };

    std::string key;
    std::string label;
    std::string help;
    Type type = Type::Number;
    std::string initial;
    double low = 0;
    double high = 0;
    unsigned traits = 0;
    std::vector<std::string> choices =
        {}; ///< for a type other than Choice, words that it also takes

    bool has(Trait trait) const { return (traits & trait) != 0; }

    /// The standard spelling of `text`. Throws if the setting does not accept it.
    std::string checked(std::string_view text) const;
};

using SettingSpecs = std::vector<SettingSpec>;
using SettingValues = std::map<std::string, std::string>;

/// Checked values for a list of specs, which must outlive them.
class Settings {
public:
    explicit Settings(const SettingSpecs& specs, const SettingValues& values = {});

    void set(const std::string& key, std::string_view text);

    const SettingSpecs& specs() const { return *m_specs; }
    const SettingSpec& spec(const std::string& key) const;
    const SettingValues& values() const { return m_values; }

    const std::string& text(const std::string& key) const { return m_values.at(key); }
    bool flag(const std::string& key) const { return text(key) == "true"; }
    double number(const std::string& key) const { return numbers(key).at(0); }
    int integer(const std::string& key) const { return static_cast<int>(number(key)); }
    std::vector<double> numbers(const std::string& key) const;
    std::vector<int> integers(const std::string& key) const;
    std::vector<std::string> texts(const std::string& key) const;
    bool isAuto(const std::string& key) const { return text(key) == "auto"; }

private:
    const SettingSpecs* m_specs;
    SettingValues m_values;
};

/// The lists one after another.
SettingSpecs joined(std::initializer_list<SettingSpecs> lists);

/// The setting, which now also takes "auto".
SettingSpec orAuto(SettingSpec spec);

/// The value of a TextList: its items between semicolons, or a JSON list if one has a semicolon.
std::string textList(const std::vector<std::string>& items);

} // namespace vitrine
