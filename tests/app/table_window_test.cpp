#include "tests/support/driver.h"
#include "tests/support/tables.h"
#include "widgets/common/bar_chart.h"
#include "widgets/common/list_table.h"
#include "widgets/common/plot.h"
#include "widgets/kan/network_view.h"
#include "widgets/table/column_table.h"

#include <QApplication>
#include <QClipboard>
#include <QImageReader>
#include <QLineEdit>

using namespace vitrine;

namespace {

ColumnTable& columnsIn(Driver& ui)
{
    return ui.find<ColumnTable>("Columns of the table");
}

void toggle(Driver& ui, int row, ColumnTable::Field field)
{
    auto& table = columnsIn(ui);
    const auto cell = table.visualItemRect(table.item(row, field));
    ui.clickAt(*table.viewport(), QPoint(cell.left() + 9, cell.center().y()));
}

void openExample(Driver& ui)
{
    ui.click("exp(sin πx + y²)");
    ui.waitUntilIdle();
}

} // namespace

class TableWindowTest : public Suite {
    Q_OBJECT
private slots:
    void droppedTableIsPreviewedAdjustedAndTrained()
    {
        Driver ui;
        ui.drop(write("plants.csv", plantsCsv()));
        VERIFY_CONTAINS(ui.label("Plan"), "Classify size from 5 inputs");
        VERIFY_CONTAINS(ui.label("Notes"), "id is left out");
        QCOMPARE(columnsIn(ui).item(3, ColumnTable::Missing)->text(), "14");
        toggle(ui, 4, ColumnTable::Target);
        toggle(ui, 5, ColumnTable::Input);
        VERIFY_CONTAINS(ui.label("Plan"), "Predict height from 3 inputs");

        ui.doubleClickRow(columnsIn(ui), 3, ColumnTable::Name);
        ui.retype("water");
        ui.press(Qt::Key_Return);
        ui.doubleClickRow(columnsIn(ui), 0, ColumnTable::Kind);
        ui.press(Qt::Key_End);
        QCOMPARE(columnsIn(ui).item(0, ColumnTable::Kind)->text(), "text");
        ui.type("filter", "water > -1.5");
        VERIFY_CONTAINS(ui.label("Notes"), "The filter keeps");
        ui.choose("split", "last");

        ui.click("Train a KAN");
        ui.waitUntilIdle();
        VERIFY_AT_MOST(0.99, ui.snapshot().record.scores.at("test_r2"));
        ui.showTab("Results");
        VERIFY_CONTAINS(ui.label("Yardstick"), "a linear model gets");
        QCOMPARE(ui.find<BarChart>("Input importance").bars().size(), 3U);
        QCOMPARE(ui.find<Plot>("Predicted against actual").content().xLabel, "Actual height");
        ui.click("Predict a table…");
        ui.answerFileDialog(path("plants.csv"));
        ui.answerFileDialog(path("out.csv"));
        QCOMPARE(std::ranges::count(readFile(path("out.csv")), '\n'), 241);
    }

    void problemsAreShownAndBlockTraining()
    {
        Driver ui;
        ui.drop(Path(VITRINE_SOURCE_DIR) / "tests/fixtures/sheets/workbook.xlsx");
        ui.type("sheet", "Cover");
        VERIFY_CONTAINS(ui.label("Plan"), "no rows");
        QVERIFY(!ui.find("Train a KAN").isEnabled());
        ui.type("sheet", "Data");
        ui.type("derive", "square = x^2");
        VERIFY_CONTAINS(ui.label("Plan"), "Classify parity");
        QCOMPARE(columnsIn(ui).findItems("square", Qt::MatchExactly).size(), 1);
        ui.type("header_row", "4");
        VERIFY_CONTAINS(ui.label("Plan"), "which is not one of");
    }

    void pastedCellsAreClassifiedByAnMlp()
    {
        Driver ui;
        QApplication::clipboard()->setText(asQString(plantsCsv()).replace(',', '\t'));
        ui.menu("Paste cells as a table");
        ui.click("Train an MLP");
        ui.waitUntilIdle();
        QVERIFY(ui.find("Confusion matrix").isVisible());
        VERIFY_CONTAINS(ui.label("Prediction"), "size = ");
        ui.choose("soil value", "clay");
        VERIFY_CONTAINS(ui.label("Prediction"), "%)");
    }

    void exampleBecomesItsFormulaAndLeavesInEveryLanguage()
    {
        Driver ui;
        openExample(ui);
        ui.showTab("Formula");
        VERIFY_CONTAINS(ui.label("Formula status"), "still splines");
        ui.click("Prune and snap");
        QCOMPARE(ui.find("Formula").accessibleDescription(), "f = exp(y^2 + sin(pi*x))");
        VERIFY_CONTAINS(ui.label("Formula status"), "As shown: Test R² 1");
        for (const auto& [language, phrase] : {std::pair("LaTeX", "\\sin\\left(\\pi"),
                                               {"Text", "sin(pi*x)"},
                                               {"Python", "def predict(x, y):"},
                                               {"C", "double predict(double x, double y)"}}) {
            ui.choose("Language", language);
            ui.click("Copy");
            VERIFY_CONTAINS(QApplication::clipboard()->text(), phrase);
        }
        ui.click("Save…");
        ui.answerFileDialog(path("model.c"));
        VERIFY_CONTAINS(readFile(path("model.c")), "double predict");
    }

    void pruneAndSnapSimplifiesANoisyProduct()
    {
        Driver ui;
        ui.openNew(formulaRun("2.7*x*y; x = 1..5; y = 1..5; noise = 0.01"));
        ui.train();
        ui.showTab("Formula");
        ui.click("Prune and snap");
        ui.type("Digits", "2");
        VERIFY_CONTAINS(ui.find("Formula").accessibleDescription(), "= 2.7*x*y");
    }

    void roundingShowsItsOwnScore()
    {
        Driver ui;
        ui.openNew(formulaRun("1.2345*x + 0.54321"));
        ui.train();
        ui.showTab("Formula");
        ui.click("Prune and snap");
        const auto fine = ui.label("Formula status");
        ui.type("Digits", "2");
        VERIFY_CONTAINS(ui.find("Formula").accessibleDescription(), "1.2*x + 0.54");
        QVERIFY(ui.label("Formula status") != fine);
    }

    void slidersMoveThePredictionAndTheMarkers()
    {
        Driver ui;
        openExample(ui);
        ui.showTab("What if");
        auto& diagram = ui.find<NetworkView>("Network diagram");
        const auto before = diagram.grab().toImage();
        ui.type("x value", "0.5");
        ui.type("y value", "0");
        VERIFY_CONTAINS(ui.label("Prediction"), "f = 2.718");
        QVERIFY(diagram.grab().toImage() != before);
        QCOMPARE(ui.label("Extrapolation"), "");
        ui.press(ui.find("y slider"), Qt::Key_End);
        QTRY_VERIFY(ui.label("Extrapolation").contains("value of y"));
    }

    void ownFunctionIsFittedAndEverythingRefitted()
    {
        Driver ui;
        ui.openNew(formulaRun("x*exp(-x); x = 0..4; unused = 0..1", {{"hidden", ""}}));
        ui.train();
        ui.showTab("Prune");
        ui.choose("Pruned parts", "inputs");
        ui.click("Prune");
        VERIFY_CONTAINS(ui.message(), "from 2 to 1 edges");
        ui.showTab("Edge");
        ui.click("Show the strongest edge");
        ui.type("Own function", "x*");
        VERIFY_CONTAINS(ui.label("Own function problem"), "at its end");
        ui.type("Own function", "x*exp(-x)");
        ui.clickRow(ui.find<ListTable>("Fits"), 0, 2);
        VERIFY_CONTAINS(ui.message(), "Fix an edge to x*exp(-x)");
        ui.showTab("Reshape");
        ui.click("Refit");
        VERIFY_AT_MOST(ui.snapshot().record.scores.at("test_rmse"), 1e-9);
    }

    void trainingIsSavedAsAGif()
    {
        Driver ui;
        openExample(ui);
        ui.menu("Save training as GIF…", &ui.find("Network diagram"));
        ui.answerFileDialog(path("training.gif"));
        Driver::waitFor("the film", [&] { return ui.message().startsWith("Saved"); });
        QVERIFY(QImageReader(path("training.gif").c_str()).imageCount() > 10);
    }

    void searchReadsOnlyTheTickedInputs()
    {
        Driver ui;
        ui.drop(write("twins.csv", csvOf("a,b,y", 100, [](int, const Uniform& uniform) {
                          const double a = 1 + uniform();
                          return fmt::format("{},{},{}", a, 1 / a, a * a);
                      })));
        toggle(ui, 0, ColumnTable::Input);
        ui.click("Find formula");
        ui.waitUntilIdle();
        const auto found = ui.find("Selected formula").accessibleDescription();
        QVERIFY2(found.contains('b') && !found.contains('a'), qPrintable(found));
    }
};

VITRINE_TEST_MAIN(TableWindowTest)
#include "table_window_test.moc"
