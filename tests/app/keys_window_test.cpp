#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"
#include "widgets/common/plot.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>

using namespace vitrine;

class KeysWindowTest : public Suite {
    Q_OBJECT
    RunSpec spec(const char* epochs)
    {
        return {"conv-mlp", writeShapes(path("shapes")), {{"epochs", epochs}}};
    }

private slots:
    void keysTrainStepResetUndoAndRedo()
    {
        Driver ui;
        ui.openNew(spec("100000"));
        ui.press(Qt::CTRL | Qt::Key_Return);
        VERIFY_CONTAINS(ui.label("Status"), "Training");
        ui.press(Qt::CTRL | Qt::Key_Return);
        VERIFY_CONTAINS(ui.label("Status"), "Paused");
        const auto paused = ui.snapshot().record.step;
        ui.press(Qt::CTRL | Qt::Key_Period);
        QCOMPARE(ui.snapshot().record.step, paused + 1);
        ui.press(Qt::CTRL | Qt::Key_R);
        QCOMPARE(ui.snapshot().record.step, 0);
        ui.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(ui.snapshot().record.step, paused + 1);
        ui.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QCOMPARE(ui.snapshot().record.step, 0);
    }

    void keypadsEnterTrainsToo()
    {
        Driver ui;
        ui.openNew(spec("100000"));
        ui.press(Qt::CTRL | Qt::Key_Enter);
        VERIFY_CONTAINS(ui.label("Status"), "Training");
    }

    void keysSaveCloseOpenAndPaste()
    {
        Driver ui;
        ui.openNew(spec("1"));
        ui.train();
        ui.press(Qt::CTRL | Qt::Key_S);
        ui.answerFileDialog(path("mine.vitrine"));
        ui.press(Qt::CTRL | Qt::Key_W);
        QCOMPARE(ui.workspace().count(), 1);
        ui.press(Qt::CTRL | Qt::Key_O);
        ui.answerFileDialog(path("mine.vitrine"));
        QCOMPARE(ui.snapshot().record.step, 5);
        ui.showTab("Start");
        QApplication::clipboard()->setText(asQString(plantsCsv()).replace(',', '\t'));
        ui.press(Qt::CTRL | Qt::Key_V);
        VERIFY_CONTAINS(ui.label("Plan"), "Classify size");
    }

    void undoAfterEnteringASettingUndoesTheSetting()
    {
        Driver ui;
        ui.openNew(spec("1"));
        const auto usual = ui.snapshot().spec.settings.at("lr");
        ui.type("lr", "0.5");
        ui.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(ui.snapshot().spec.settings.at("lr"), usual);
        QCOMPARE(ui.find<QLineEdit>("lr").text(), asQString(usual));
    }

    void trainMoreStartsAnotherStretch()
    {
        Driver ui;
        ui.openNew(spec("1"));
        ui.train();
        ui.menu("Train more");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().history.back(), "Train, steps 6 to 10");
    }

    void divergingRunPausesAtItsLastGoodState()
    {
        Driver ui;
        ui.openNew(formulaRun(
            "exp(3*x)", {{"hidden", "2,2,2,2,2,2,2,2"}, {"products", "2"}, {"optimiser", "adam"}}));
        ui.click("More settings");
        ui.type("lr", "1000");
        ui.train();
        VERIFY_CONTAINS(ui.message(), "diverged");
        QVERIFY(std::ranges::all_of(ui.snapshot().record.scores,
                                    [](const auto& score) { return std::isfinite(score.second); }));
    }

    void startPageOpensOwnDataAndRunsItsCards()
    {
        Driver ui;
        ui.click("Open your data…");
        ui.answerFileDialog(write("plants.csv", plantsCsv()));
        VERIFY_CONTAINS(ui.label("Plan"), "Classify size");
        ui.drop(writeShapes(path("shapes"), 1, 8).source);
        for (const auto& [card, preset] : {std::pair("A KAN on raw pixels", "kan"),
                                           {"A noisy power law", "formula"},
                                           {"Train a diffusion model", "diffusion"}}) {
            ui.click(card);
            Driver::waitFor("steps", [&] { return ui.snapshot().record.step > 0; });
            QCOMPARE(ui.snapshot().spec.preset, preset);
            ui.menu("Close tab");
            ui.answerQuestion(QMessageBox::Discard);
            ui.showTab("Start");
        }
        ui.click("Find a law in one click");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find("Open as a KAN").isEnabled(), 60'000);
    }

    void quittingDiscardsAllUnsavedRunsWithOneAnswer()
    {
        Driver ui;
        for (int i = 0; i < 2; ++i) {
            ui.openNew(spec("1"));
            ui.tool("Step");
        }
        ui.press(Qt::CTRL | Qt::Key_Q);
        ui.answerQuestion("Discard all");
        QVERIFY(!ui.window().isVisible());
    }

    void plotIsZoomedDraggedAndFittedAgain()
    {
        Driver ui;
        ui.openNew(spec("2"));
        ui.train();
        auto& plot = ui.find<Plot>("Loss plot");
        const auto centre = plot.rect().center();
        ui.turnWheel(plot, centre, 1);
        QVERIFY(!plot.isFollowing());
        ui.doubleClickAt(plot, centre);
        QVERIFY(plot.isFollowing());
        ui.drag(plot, centre, centre + QPoint(30, 0));
        QVERIFY(!plot.isFollowing());
    }
};

VITRINE_TEST_MAIN(KeysWindowTest)
#include "keys_window_test.moc"
