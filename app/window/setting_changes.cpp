#include "app/window/setting_changes.h"

#include "app/window/question.h"
#include "core/kan/kan_model.h"
#include "core/kan_model/commands.h"
#include "widgets/common/labels.h"

namespace vitrine {
namespace {

std::vector<int> hiddenWidths(const KanNetwork& network)
{
    const auto widths = network.widths();
    return {widths.begin() + 1, widths.end() - 1};
}

/// Nothing if a layer would have to come, go or shrink.
std::vector<Command> widening(const std::vector<int>& widths, const std::vector<int>& wanted)
{
    std::vector<Command> commands;
    if (std::ranges::equal(widths, wanted, std::less_equal())) {
        for (int i = 0; i < std::ssize(widths); ++i) {
            if (wanted[i] > widths[i]) {
                commands.emplace_back(AddNode{.layer = i + 1, .count = wanted[i] - widths[i]});
            }
        }
    }
    return commands;
}

/// The edits that make a change and keep what the model has learnt, if there are any.
std::vector<Command> refinementFor(const SettingValues& changes, const Run& run)
{
    const auto* kan = run.find<KanModel>();
    const auto& [key, value] = *changes.begin();
    if (kan == nullptr || changes.size() > 1 || value == "auto") {
        return {};
    }
    auto wanted = run.model().settings();
    wanted.set(key, value);
    if (key == "grid") {
        return {Refine{wanted.integer(key)}};
    }
    if (key == "hidden") {
        return widening(hiddenWidths(kan->network()), wanted.integers(key));
    }
    return {};
}

QString describe(const SettingValues& changes, const SettingSpecs& specs)
{
    QStringList texts;
    for (const auto& spec : specs) {
        if (changes.contains(spec.key)) {
            const auto value = qt(changes.at(spec.key));
            texts.append(qt(spec.label) + " = " + (value.isEmpty() ? "none" : value));
        }
    }
    return texts.join(", ");
}

void offer(RunPage& page, const SettingValues& changes, const std::vector<Command>& refinement)
{
    auto* document = &page.document();
    auto text =
        describe(changes, *document->snapshot()->settingSpecs) + " needs another model.\n\n";
    std::vector<Choice> choices{
        {"Start again", QMessageBox::DestructiveRole, [=] { document->changeSettings(changes); }}};
    if (!refinement.empty()) {
        text += "Refine reshapes this one, and keeps what it has learnt. ";
        choices.push_back({"Refine", QMessageBox::AcceptRole,
                           [=, seen = document->edition()] { document->edit(refinement, seen); }});
    }
    text += "Start again makes an untrained one; this one stays in the history.";
    page.refresh();
    offerChoices(&page, "Change the model?", text, choices);
}

} // namespace

void requestSettings(RunPage& page, const SettingValues& changes)
{
    page.document().changeSettings(changes, [&page, changes] {
        page.document().ask(
            &page, [changes](const Run& run) { return refinementFor(changes, run); },
            std::bind_front(offer, std::ref(page), changes));
    });
}

SettingValues editedShape(const Run& run)
{
    const auto* kan = run.find<KanModel>();
    if (kan == nullptr || !isEdited(run)) {
        return {};
    }
    const auto network = kan->network();
    return {{"grid", std::to_string(network.layers.front().shape.intervals)},
            {"hidden", fmt::format("{}", fmt::join(hiddenWidths(network), ","))}};
}

} // namespace vitrine
