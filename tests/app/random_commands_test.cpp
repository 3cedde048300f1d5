#include "core/base/random.h"
#include "core/catalogue/presets.h"
#include "core/diffusion/generation.h"
#include "core/kan_model/commands.h"
#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

/// Sound or not: one that does not suit the run must fail cleanly.
Command randomCommand(Random& random)
{
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    const EdgeId edge{below(3), below(4), below(4)};
    const std::vector<Command> all{Prune{0.01 * below(30)},
                                   Prune{0.2, PrunedParts::Nodes},
                                   RemoveEdge{edge},
                                   RemoveNode{{below(3), below(4)}},
                                   FixEdge{edge, below(2) == 0 ? "sin" : "log"},
                                   UnfixEdge{edge},
                                   Refine{below(9)},
                                   UpdateGrids(),
                                   AddNode{below(3), below(2) == 0},
                                   Plan{below(30)},
                                   ChangeSetting{"lr", below(8) == 0 ? "1000" : "0.01"}};
    return all[random() % all.size()];
}

int sampleFrom(const Run& run)
{
    const auto& generator = run.facet<ImageGenerator>();
    return generator.generate({{0, 1}, SamplerKind::Ddim, 2})->finish().back().noisy.count();
}

} // namespace

class RandomCommandsTest : public Suite {
    Q_OBJECT
private slots:
    void thousandsOfCommandsLeaveEveryRunSound()
    {
        const auto shapes = writeShapes(path("shapes"), 1, 8);
        const std::vector<RunSpec> specs{
            {"kan", shapes, {{"hidden", "3"}, {"epochs", "1"}}},
            {"diffusion", shapes, {{"channels", "8"}, {"steps", "20"}}},
            formulaRun("f = x * sin(y); rows = 160", {{"hidden", "2"}})};
        Driver ui;
        auto random = randomFor(7, Stream::Edit);
        const auto file = [&](std::size_t slot) { return path(fmt::format("{}.vitrine", slot)); };
        std::vector<QPointer<RunPage>> pages(specs.size());
        for (int fired = 0; fired < 3000; ++fired) {
            const auto slot = random() % specs.size();
            auto& page = pages[slot];
            if (!page) {
                page = random() % 2 == 0 && exists(file(slot))
                           ? &ui.workspace().openRun(asQString(file(slot).string()))
                           : &ui.workspace().newRun(specs[slot], "Run");
            }
            auto& run = page->document();
            const std::vector<std::function<void()>> actions{
                [&] { run.toggleTraining(); },
                [&] { run.pause(); },
                [&] { run.step(); },
                [&] { run.undo(); },
                [&] { run.redo(); },
                [&] { run.cancel(); },
                [&] { run.apply(randomCommand(random)); },
                [&] { run.apply(randomCommand(random)); },
                [&] { run.ask(page, sampleFrom, [](int count) { QCOMPARE(count, 2); }); },
                [&] { run.save(asQString(file(slot).string()), Contents::Everything); },
                [&] { ui.workspace().setCurrentWidget(page); },
                [&] { random() % 2 == 0 ? ui.catchUp() : QApplication::processEvents(); },
                [&] { random() % 8 == 0 ? run.reset() : run.goTo(static_cast<int>(random() % 5)); },
                [&] { delete (random() % 8 == 0 ? page.data() : nullptr); }};
            actions[random() % actions.size()]();
        }
        for (auto* page : ui.workspace().runPages()) {
            page->document().pause();
        }
        ui.waitUntilIdle();
        for (std::size_t slot = 0; slot < specs.size(); ++slot) {
            QVERIFY(!Run(catalogue(), file(slot)).model().scores().empty());
        }
    }
};

VITRINE_TEST_MAIN(RandomCommandsTest)
#include "random_commands_test.moc"
