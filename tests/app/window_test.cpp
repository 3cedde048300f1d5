#include "core/catalogue/presets.h"
#include "core/sources/built_in_sets.h"
#include "core/storage/safetensors.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/shapes.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"
#include "widgets/common/theme.h"
#include "widgets/images/confusion_matrix.h"
#include "widgets/images/image_grid.h"

#include <QApplication>
#include <QClipboard>

using namespace vitrine;

class WindowTest : public Suite {
    Q_OBJECT
    RunSpec spec(const char* preset, const char* epochs = "20")
    {
        return {preset, writeShapes(path("shapes")), {{"epochs", epochs}}};
    }

    Arrays arraysIn(const char* name) { return SafetensorsFile(path(name)).readAll(); }

private slots:
    void trainingStartsPausesStepsResumesAndResets()
    {
        Driver ui;
        ui.openNew(spec("conv-kan", "100000"));
        ui.tool("Train");
        QTRY_VERIFY(ui.snapshot().record.step > 20);
        VERIFY_CONTAINS(ui.label("Status"), "Training");
        ui.tool("Train");
        const auto paused = ui.snapshot().record.step;
        VERIFY_CONTAINS(ui.label("Status"), "Paused");
        ui.tool("Step");
        QCOMPARE(ui.snapshot().record.step, paused + 1);
        QCOMPARE(ui.find<Plot>("Loss plot").content().series.size(), 1U);
        QCOMPARE(ui.find<Plot>("Score plot").content().series.size(), 2U);
        ui.tool("Train");
        QTRY_VERIFY(ui.snapshot().record.step > paused + 1);
        ui.tool("Reset");
        QCOMPARE(ui.snapshot().record.step, 0);
        ui.tool("Undo");
        QVERIFY(ui.snapshot().record.step > paused + 1);
        ui.tool("Redo");
        QCOMPARE(ui.snapshot().record.step, 0);
    }

    void learningRateAndLambdaChangeMidRun()
    {
        Driver ui;
        ui.openNew(spec("conv-kan", "100000"));
        ui.tool("Train");
        ui.type("lr", "1e-3");
        ui.type("lambda", "0.002");
        QVERIFY(ui.page().document().isQueued());
        QCOMPARE(ui.snapshot().spec.settings.at("lr"), "0.001");
        QCOMPARE(ui.snapshot().spec.settings.at("lambda"), "0.002");
        QCOMPARE(ui.find<Plot>("Loss plot").content().marks.size(), 2U);
        ui.type("lr", "fast");
        VERIFY_CONTAINS(ui.label("lr problem"), "not \"fast\"");
        ui.click("More settings");
        ui.choose("tails", "linear");
        ui.answerQuestion("Start again");
        VERIFY_CONTAINS(fmt::to_string(fmt::join(ui.snapshot().history, "\n")), "Spline tails");
    }

    void clickingTheHistoryGoesBack()
    {
        Driver ui;
        ui.openNew(spec("conv-mlp"));
        ui.train();
        ui.train();
        ui.clickRow(ui.find<QListWidget>("History"), 1);
        QCOMPARE(ui.snapshot().record.step, 100);
    }

    void fourClassifiersAreOverlaidWithATable()
    {
        Driver ui;
        ui.drop(writeShapes(path("shapes")).source);
        ui.click("Four classifiers");
        ui.waitUntilIdle();
        auto& table = ui.find<ListTable>("Comparison");
        QCOMPARE(table.topLevelItemCount(), 4);
        QCOMPARE(table.headerItem()->text(2), "Test accuracy");
        VERIFY_CONTAINS(table.topLevelItem(3)->text(2), "%");
        QCOMPARE(ui.find<Plot>("Score plot").content().series.size(), 4U);
        ui.doubleClickRow(table, 1);
        QCOMPARE(ui.page().document().title(), "conv-kan");
        ui.tool("Compare");
        QCOMPARE(ui.find<ListTable>("Comparison").topLevelItemCount(), 4);
    }

    void runsWaitTheirTurnInOneQueue()
    {
        Driver ui;
        for (const char* preset : {"conv-mlp", "mlp"}) {
            ui.openNew({preset, spec(preset).data, {{"epochs", "100000"}}});
        }
        for (const char* tab : {"conv-mlp", "mlp"}) {
            ui.showTab(tab);
            ui.tool("Train");
        }
        VERIFY_CONTAINS(ui.label("Status"), "Waiting");
        ui.closeTab(1);
        ui.answerQuestion(QMessageBox::Discard);
        QTRY_VERIFY(ui.label("Status").contains("Training"));
    }

    void confusionCellShowsItsImages()
    {
        Driver ui;
        ui.openNew(spec("conv-mlp", "30"));
        ui.train();
        auto& matrix = ui.find<ConfusionMatrix>("Confusion matrix");
        ui.clickAt(matrix, matrix.cellRect(1, 1).center());
        VERIFY_CONTAINS(ui.label("Cell caption"), "1 read as 1: 30");
        QCOMPARE(ui.find<ImageGrid>("Cell images").images().size(), 30U);
        ui.press(matrix, Qt::Key_Left);
        QVERIFY(ui.find<ImageGrid>("Cell images").images().empty());
    }

    void padReadsWhatIsDrawn()
    {
        Driver ui;
        ui.openNew(spec("conv-mlp", "30"));
        ui.train();
        auto& pad = ui.find("Drawing pad");
        for (const auto& [stroke, verdict] :
             {std::pair(QPoint(60, 0), "Read as 0"), std::pair(QPoint(0, 60), "Read as 1")}) {
            ui.drag(pad, pad.rect().center() - stroke, pad.rect().center() + stroke);
            QTRY_COMPARE(ui.label("Verdict"), verdict);
            ui.click("Clear");
            QCOMPARE(ui.label("Verdict"), "");
        }
    }

    void savedRunReopensAndEqualsTheCommandLines()
    {
        Driver ui;
        ui.openNew(spec("conv-kan"));
        ui.train();
        ui.tool("Save");
        ui.answerFileDialog(path("mine"));
        QVERIFY(!ui.page().document().hasUnsavedWork());
        runVitrine(path(""),
                   "train --preset conv-kan --data shapes --epochs 20 --out theirs.vitrine");
        QVERIFY(arraysIn("mine.vitrine") == arraysIn("theirs.vitrine"));
        ui.menu("Export weights only…");
        ui.answerFileDialog(path("light.vitrine"));
        QVERIFY(arraysIn("light.vitrine").size() < arraysIn("mine.vitrine").size());

        ui.menu("Close tab");
        auto& recent = ui.find<QListWidget>("Recent runs");
        ui.clickRow(recent, 0);
        ui.press(recent, Qt::Key_Return);
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().record.step, 100);
        ui.tool("Open…");
        ui.answerFileDialog(path("theirs.vitrine"));
        QCOMPARE(ui.page().document().title(), "theirs");
    }

    void copiedCommandsReplayTheRunWithItsEdits()
    {
        Driver ui;
        ui.openNew({"conv-kan", writeShapes(path("it's here")), {{"epochs", "4"}, {"grid", "4"}}});
        ui.tool("Step");
        ui.type("lambda", "0.01");
        ui.showTab("Prune");
        ui.click("Prune");
        ui.train();
        ui.menu("Save as…");
        ui.answerFileDialog(path("mine.vitrine"));
        ui.menu("Copy as commands");
        QCOMPARE(
            runProgram(path(""), "sh", {"-e"}, QApplication::clipboard()->text().toUtf8()).status,
            0);
        QVERIFY(arraysIn("replay.vitrine") == arraysIn("mine.vitrine"));
    }

    void closingMidRunAsksAndThenIsClean()
    {
        Driver ui;
        ui.openNew(spec("conv-kan", "100000"));
        ui.tool("Train");
        ui.menu("Quit");
        ui.answerQuestion(QMessageBox::Cancel);
        QVERIFY(ui.window().isVisible() && ui.page().document().isQueued());
        ui.menu("Quit");
        ui.answerQuestion(QMessageBox::Save);
        ui.answerFileDialog(path("kept.vitrine"));
        QTRY_VERIFY(!ui.window().isVisible());
        QVERIFY(Run(catalogue(), path("kept.vitrine")).record().step > 0);
    }

    void badFilesGetAMessageInPlace()
    {
        Driver ui;
        ui.drop(write("broken.vitrine", "junk"));
        VERIFY_CONTAINS(ui.message(), "broken.vitrine");
        writeShapes(path("set"));
        write("set/t10k-images-idx3-ubyte", "\0\0");
        ui.showTab("Start");
        ui.choose("Images", "A folder…");
        ui.answerFileDialog(path("set"));
        ui.click("Train a KAN live");
        VERIFY_CONTAINS(ui.message(), "t10k-images-idx3-ubyte is truncated");
    }

    void mnistIsOneClickAway()
    {
        Driver ui;
        ui.choose("Images", "MNIST");
        QTRY_VERIFY(ui.message().contains("Cannot download"));
        QCOMPARE(ui.find<QComboBox>("Images").currentText(), "Fashion-MNIST");
        // Stand-ins for the files, where a download leaves them.
        const auto mnist = findBuiltInSet("mnist").value();
        const Path shapes = writeShapes(path("shapes")).source;
        create_directories(mnist.folder);
        for (const auto& file : mnist.downloads) {
            writeFile(mnist.folder / file.name, gzipped(readFile(shapes / Path(file.name).stem())));
        }
        ui.choose("Images", "MNIST");
        ui.click("Prune a sparse KAN");
        Driver::waitFor("the run", [&] { return ui.workspace().currentRun() != nullptr; });
        ui.catchUp();
        QCOMPARE(ui.snapshot().dataTitle, "MNIST");
    }

    void presentationModeEnlargesEverythingAndUndoesThat()
    {
        Driver ui;
        const auto sizes = [&] {
            QList<int> heights;
            for (const auto* label : ui.window().findChildren<QLabel*>()) {
                heights.append(label->fontMetrics().height());
            }
            return heights;
        };
        const auto usual = sizes();
        ui.menu("Presentation mode");
        QVERIFY(std::ranges::equal(sizes(), usual, std::greater()));
        ui.press(Qt::Key_F5);
        QCOMPARE(sizes(), usual);
    }

    void choosingADeviceKeepsTheRun()
    {
        Driver ui;
        ui.openNew({"conv-kan", writeShapes(path("shapes"))});
        ui.tool("Step");
        ui.menu(isAvailable(Device::Cuda) ? "Compute on a CUDA GPU" : "Compute on the CPU");
        ui.tool("Step");
        QCOMPARE(ui.snapshot().record.step, 2);
        QCOMPARE(ui.message(), "");
    }

    void themeAndLayoutCanBeChanged()
    {
        Driver ui;
        ui.openNew(spec("conv-mlp"));
        ui.menu("Dark theme");
        QVERIFY(theme().base.lightnessF() < 0.2);
        auto& columns = ui.find<QSplitter>("Columns");
        const auto usual = columns.sizes();
        auto& handle = *columns.handle(1);
        ui.drag(handle, handle.rect().center(), handle.rect().center() + QPoint(80, 0));
        const auto dragged = columns.sizes();
        QVERIFY(dragged != usual);
        ui.openNew(spec("conv-mlp"));
        QCOMPARE(ui.find<QSplitter>("Columns").sizes(), dragged);
        ui.showTab("conv-mlp");
        ui.menu("Reset layout");
        QCOMPARE(columns.sizes(), usual);
    }
};

VITRINE_TEST_MAIN(WindowTest)
#include "window_test.moc"
