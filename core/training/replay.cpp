#include "core/training/replay.h"

#include "core/training/presets.h"

namespace vitrine {
namespace {

std::string shellWord(std::string_view text)
{
    const auto plain = [](unsigned char c) {
        return (c < 128 && std::isalnum(c) != 0) ||
               std::string_view("-_./=,").find(c) != std::string::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, plain)) {
        return std::string(text);
    }
    std::string word = "'";
    for (const char c : text) {
        word += c == '\'' ? R"('\'')" : std::string(1, c);
    }
    return word + "'";
}

} // namespace

std::string replayScript(const Run& run)
{
    const auto spec = run.spec();
    const auto& journal = run.journal();
    const auto usual = findPreset(spec.preset, spec.data.kind).settings();
    auto script = fmt::format("vitrine train --preset {} --data {} --seed {}", spec.preset,
                              shellWord(spec.data.source), spec.seed);
    for (const auto& [key, value] : journal.firstSettings) {
        if (value != usual.text(key)) {
            script += " --set " + shellWord(key + "=" + value);
        }
    }
    std::vector<std::string> commands(journal.commands.size());
    std::ranges::transform(journal.commands, commands.begin(),
                           [](const Command& command) { return jsonText(command.json()); });
    return fmt::format("{0} --steps 0 --out replay.vitrine\n"
                       "vitrine edit replay.vitrine --threads {1} --out replay.vitrine --script - "
                       "<<'END'\n[{2}]\nEND\n",
                       script, threadCount(), fmt::join(commands, ",\n "));
}

} // namespace vitrine
