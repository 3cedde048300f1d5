#include "app/cli/settings_help.h"

#include "core/base/text.h"
#include "core/catalogue/presets.h"

namespace vitrine {
namespace {

std::string entry(const std::string& name, const std::string& text)
{
    constexpr std::size_t indent = 24;
    constexpr std::size_t columns = 100;
    std::string lines = fmt::format("  {:{}}", name, indent - 3);
    std::size_t column = lines.size();
    for (const auto word : splitText(text, ' ')) {
        if (column + 1 + word.size() > columns) {
            column = indent - 1;
            lines += '\n' + std::string(column, ' ');
        }
        lines += fmt::format(" {}", word);
        column += 1 + word.size();
    }
    return lines + '\n';
}

} // namespace

std::string settingsHelp()
{
    std::string text = "Presets, with their defaults:\n";
    std::map<std::string, const SettingSpec*> specs;
    for (const auto& preset : catalogue().presets()) {
        const auto settings = preset.settings();
        std::string defaults;
        for (const auto& spec : settings.specs()) {
            defaults += fmt::format("{}={} ", spec.key, settings.text(spec.key));
            specs.emplace(spec.key, &spec);
        }
        text += entry(preset.name, preset.summary + ".") + entry("", defaults);
    }
    text += "\nSettings:\n";
    for (const auto& [key, spec] : specs) {
        text += entry(key, spec->type == SettingSpec::Type::Choice
                               ? fmt::format("{} ({})", spec->help, fmt::join(spec->choices, ", "))
                               : spec->help);
    }
    return text;
}

} // namespace vitrine
