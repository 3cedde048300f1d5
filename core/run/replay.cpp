#include "core/run/replay.h"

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
    if (journal.firstSettings.empty()) {
        throw Error("This run was imported, so no commands make it again.");
    }

    const auto usual = run.catalogue().find(spec.preset, spec.data.kind).settings();
    const int threads = journal.threads > 0 ? journal.threads : threadCount();
    auto script = fmt::format("vitrine train --preset {} --data {} --seed {}", spec.preset,
                              shellWord(spec.data.source), spec.seed);
    for (const auto& [key, value] : journal.firstSettings) {
        if (value != usual.text(key)) {
            script += " --set " + shellWord(fmt::format("{}={}", key, value));
        }
    }
    std::vector<std::string> commands;
    std::ranges::transform(journal.commands.items(), std::back_inserter(commands),
                           [](const Command& command) { return jsonText(command.json()); });
    return fmt::format("{0} --threads {1} --steps 0 --out replay.vitrine\n"
                       "vitrine edit replay.vitrine --threads {1} --out replay.vitrine --script - "
                       "<<'END'\n[{2}]\nEND\n",
                       script, threads, fmt::join(commands, ",\n "));
}

void replay(const Run& run, int views, const Progress& progress,
            const std::function<void(const Run&)>& watch)
{
    const PreferredThreads threads(run.journal().threads);
    auto spec = run.spec();
    spec.settings = run.journal().firstSettings;
    Run again(run.catalogue(), spec, run.model().setup().device);
    watch(again);
    const auto share = [&] {
        return static_cast<double>(again.record().step) / std::max<double>(1, run.record().step);
    };
    const auto view = [&] { return static_cast<int>(views * std::sqrt(share())); };
    for (const auto& command : run.journal().commands.items()) {
        const auto training = command.as<Train>();
        for (std::int64_t step = 0; training && step < training->steps; ++step) {
            progress.report("Replaying", share());
            const int before = view();
            again.step();
            if (view() != before) {
                watch(again);
            }
        }
        if (!training) {
            again.apply(command, {{}, progress.stop});
        }
        if (!training && !command.as<Plan>()) {
            watch(again);
        }
    }
}

} // namespace vitrine
