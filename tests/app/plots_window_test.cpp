#include "core/storage/safetensors.h"
#include "tests/support/checkpoints.h"
#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"
#include "widgets/common/plot.h"

#include <QApplication>
#include <QClipboard>
#include <set>

using namespace vitrine;

namespace {

/// Copies each canvas in sight through its menu, and adds it to `copied`.
void copyCanvasesInSight(Driver& ui, std::set<Canvas*>& copied)
{
    for (auto* canvas : ui.workspace().currentWidget()->findChildren<Canvas*>()) {
        if (canvas->isVisible() && copied.insert(canvas).second) {
            QApplication::clipboard()->clear();
            ui.menu("Copy picture", canvas);
            QCOMPARE(QApplication::clipboard()->image().size(), 2 * canvas->size());
        }
    }
}

/// Goes through every view of the current tab. Returns the names of the canvases that it copied.
QStringList copyEveryCanvas(Driver& ui)
{
    std::set<Canvas*> copied;
    copyCanvasesInSight(ui, copied);
    for (const auto* tabs : ui.workspace().currentWidget()->findChildren<QTabWidget*>()) {
        for (int i = 0; i < tabs->count(); ++i) {
            ui.showTab(tabs->tabText(i));
            copyCanvasesInSight(ui, copied);
        }
    }
    QStringList names;
    for (const auto* canvas : copied) {
        names.append(canvas->objectName());
    }
    return names;
}

/// The names of the lines on each plot in sight, by the name of its upright axis.
QMap<QString, QStringList> linesByAxis(Driver& ui)
{
    QMap<QString, QStringList> lines;
    for (const auto* plot : ui.workspace().currentWidget()->findChildren<Plot*>()) {
        for (const auto& series : plot->content().series) {
            if (plot->isVisible()) {
                lines[plot->content().yLabel].append(series.name);
            }
        }
    }
    return lines;
}

} // namespace

class PlotsWindowTest : public Suite {
    Q_OBJECT
private slots:
    void rightClickCopiesEveryPlotAndPicture_data()
    {
        QTest::addColumn<QString>("card");
        QTest::addColumn<QStringList>("among");
        QTest::newRow("classifier")
            << "Train a KAN live"
            << QStringList{"Loss plot",        "Score plot",  "Network diagram",
                           "Confusion matrix", "Cell images", "Drawing pad"};
        QTest::newRow("table") << "exp(sin πx + y²)"
                               << QStringList{"Predicted against actual", "Input importance",
                                              "Formula"};
        QTest::newRow("search") << "Find a law in one click"
                                << QStringList{"Fit plot", "Fit plot 2", "Selected formula"};
        QTest::newRow("diffusion") << "See where it attends"
                                   << QStringList{"Samples",   "Filmstrip",     "Attending pixel",
                                                  "Beta plot", "Loss by noise", "U-Net diagram"};
        QTest::newRow("comparison") << "Four classifiers" << QStringList{"Loss plot", "Score plot"};
        QTest::newRow("judging") << "Judge and align" << QStringList{"Three images"};
        QTest::newRow("alignment") << "Align a classifier" << QStringList{"Map now", "Chosen item"};
    }

    void rightClickCopiesEveryPlotAndPicture()
    {
        QFETCH(QString, card);
        QFETCH(QStringList, among);
        Driver ui;
        ui.drop(writeShapes(path("shapes")).source);
        ui.click(card);
        ui.waitUntilIdle();
        const auto copied = copyEveryCanvas(ui);
        for (const auto& name : among) {
            QVERIFY2(copied.contains(name), qPrintable(name));
        }
    }

    void rightClickCopiesEveryPageOfACheckpoint()
    {
        Driver ui;
        ui.drop(
            write("unet.safetensors", encodeSafetensors(blockTensors("mid_block.attentions.0."))));
        ui.click("Choose inputs…");
        ui.answerFileDialog(write("in.safetensors", encodeSafetensors(blockInputs())));
        QVERIFY(copyEveryCanvas(ui).contains("Attending pixel"));
        ui.choose("Attention page", "Computation");
        QVERIFY(copyEveryCanvas(ui).contains("Attention diagram"));
        ui.choose("Attention page", "Cost");
        QVERIFY(copyEveryCanvas(ui).contains("Attention memory"));
    }

    void plotsAreSavedAsPicturesAndAsNumbers()
    {
        Driver ui;
        ui.openNew({"conv-kan", writeShapes(path("shapes")), {{"epochs", "2"}}});
        ui.train();
        ui.click("Show the strongest edge");
        for (const std::string name : {"Loss plot", "Edge curve", "Network diagram"}) {
            for (const auto& [extension, start] :
                 {std::pair(".png", "\x89PNG"), {".svg", "<?xml"}, {".pdf", "%PDF"}}) {
                ui.menu("Save picture…", &ui.find(name.c_str()));
                ui.answerFileDialog(path(name + extension));
                QVERIFY(readFile(path(name + extension)).starts_with(start));
            }
        }
        ui.menu("Save numbers…", &ui.find("Loss plot"));
        ui.answerFileDialog(path("loss.csv"));
        QVERIFY(readFile(path("loss.csv")).starts_with("series,Step,Loss\nTrain loss,1,"));
    }

    void rightClickChoosesNothing()
    {
        Driver ui;
        ui.openNew({"conv-mlp", writeShapes(path("shapes")), {{"epochs", "2"}}});
        ui.train();
        auto& matrix = ui.find("Confusion matrix");
        ui.press(matrix, Qt::Key_Left);
        ui.press(Qt::Key_Left);
        const auto chosen = ui.label("Cell caption");
        ui.menu("Copy picture", &matrix);
        QCOMPARE(ui.label("Cell caption"), chosen);
    }

    void comparisonGivesEachMeasureItsOwnAxis()
    {
        const auto shapes = writeShapes(path("shapes"), 1, 8);
        Driver ui;
        for (const RunSpec& spec : {RunSpec{"mlp", shapes, {{"epochs", "2"}}},
                                    formulaRun("x^2", {{"hidden", "1"}}),
                                    {"conv-mlp", writeShapes(path("large")), {{"epochs", "2"}}},
                                    {"diffusion", shapes, {{"channels", "8"}, {"steps", "2"}}}}) {
            ui.openNew(spec);
            ui.train();
        }
        ui.tool("Compare");
        using Lines = QMap<QString, QStringList>;
        Lines expected{{"Loss", {"mlp", "kan", "conv-mlp", "diffusion"}},
                       {"Test accuracy (%)", {"mlp", "conv-mlp"}},
                       {"Test R²", {"kan"}},
                       {"Sample accuracy (%)", {"diffusion"}}};
        QCOMPARE(linesByAxis(ui), expected);
        QVERIFY(copyEveryCanvas(ui).contains("Score plot 3"));

        ui.closeTab(2);
        ui.answerQuestion(QMessageBox::Discard);
        ui.showTab("Comparison");
        expected.remove("Test R²");
        expected["Loss"].removeAll("kan");
        QTRY_COMPARE(linesByAxis(ui), expected);
    }
};

VITRINE_TEST_MAIN(PlotsWindowTest)
#include "plots_window_test.moc"
