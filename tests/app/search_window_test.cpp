#include "tests/support/formula_pages.h"
#include "tests/support/tables.h"
#include "widgets/formula/candidate_list.h"

using namespace vitrine;

namespace {

void search(Driver& ui, const QString& formula)
{
    ui.click("Your own formula");
    ui.type("Formula and ranges", formula);
    ui.click("Find formula");
    ui.waitUntilIdle();
}

int starredRow(const ListTable& list)
{
    return list.indexOfTopLevelItem(
        list.findItems("★", Qt::MatchStartsWith, CandidateList::Origin).value(0));
}

/// Ticks two formulas beside the recommended one, and follows all three past the rows.
void compareThree(Driver& ui)
{
    auto& list = ui.find<ListTable>("Candidates");
    const int starred = starredRow(list);
    QCOMPARE(list.currentRow(), starred);
    QVERIFY(list.topLevelItemCount() >= 3);
    const auto verdict = ui.label("Verdict");
    const int first = std::clamp(starred - 1, 0, list.topLevelItemCount() - 3);
    for (int row = first; row < first + 3; ++row) {
        ui.clickRow(list, row, CandidateList::Number);
    }
    QCOMPARE(ui.label("Verdict"), verdict);
    ui.click("Beyond the data");
    const auto& plot = ui.find<Plot>("Fit plot");
    const double last = std::ranges::max(seriesIn(plot, "Data").x);
    for (int row = first; row < first + 3; ++row) {
        const auto curve = seriesIn(plot, QString("(%1) ").arg(row + 1));
        QVERIFY(!curve.x.empty() && curve.x.back() > last);
        QVERIFY2(curve.name.size() < 45 && !curve.name.contains("…"), qPrintable(curve.name));
    }
    VERIFY_CONTAINS(verdict, "of the variation");
}

} // namespace

class SearchWindowTest : public Suite {
    Q_OBJECT
private slots:
    void unknownLawIsFoundAndComparedBeyondTheData()
    {
        const auto table =
            write("light.csv", csvOf("day,flux", 80, [](int row, const Uniform& uniform) {
                      const double day = row - 20;
                      const double flux = std::exp(-day / 25) / (1 + std::exp(-day / 3));
                      return fmt::format("{},{}", day, flux + 0.02 * uniform());
                  }));
        Driver ui;
        ui.drop(table);
        ui.click("Find formula");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().history, (std::vector<std::string>{"No formula yet", "Search"}));
        compareThree(ui);
    }

    void everySentenceIsAboutTheFormulaOnDisplayWhichIsSavedToo()
    {
        Driver ui;
        search(ui, "y = 5*exp(-(x - 4)^2/3) + 1; x = 0..10; rows = 60; noise = 0.03");
        compareThree(ui);
        auto& list = ui.find<ListTable>("Candidates");
        const auto describe = [&] {
            return QStringList{ui.label("Formula name"), shownFormula(ui), ui.label("Verdict"),
                               cellOf(ui, "Statistics", "AICc")};
        };
        const auto starred = describe();
        ui.clickRow(list, 0, CandidateList::Text);
        const auto picked = describe();
        for (int i = 0; i < picked.size(); ++i) {
            QVERIFY2(picked[i] != starred[i], qPrintable(picked[i]));
        }
        ui.tool("Save");
        ui.answerFileDialog(path("peak.vitrine"));
        ui.tool("Undo");
        QCOMPARE(describe(), starred);
        ui.tool("Redo");
        ui.closeTab(ui.workspace().currentIndex());
        if (QApplication::activeModalWidget() != nullptr) {
            ui.answerQuestion(QMessageBox::Discard);
        }
        ui.drop(path("peak.vitrine"));
        ui.waitUntilIdle();
        QCOMPARE(describe(), picked);
    }

    void severalInputsGetASliceEachAndTheFormulaOpensAsAKan()
    {
        Driver ui;
        search(ui, "z = x*y^2; x = 1..2; y = 1..3");
        QCOMPARE(shownFormula(ui), "x*y^2");
        QVERIFY(ui.find<Plot>("Fit plot").content().xLabel.startsWith("x, at y = "));
        // Moved to the median of x, the rows of an exact law lie on one parabola.
        const auto rows = ui.find<Plot>("Fit plot 2").content().series.front();
        for (std::size_t r = 0; r < rows.x.size(); ++r) {
            VERIFY_AT_MOST(
                std::abs(rows.y[r] / std::pow(rows.x[r], 2) - rows.y[0] / std::pow(rows.x[0], 2)),
                1e-9);
        }
        QCOMPARE(ui.find<Plot>("Residual plot 2").content().xLabel, "y");
        ui.choose("Plotted input", "y");
        QVERIFY(!ui.find("Fit plot 2").isVisible());
        ui.click("Open as a KAN");
        ui.waitUntilIdle();
        ui.showTab("Formula");
        QCOMPARE(ui.find("Formula").accessibleDescription(), "z = x*y^2");
    }

    void searchIsLimitedContinuedAndStoppedWithTheBestSoFar()
    {
        Driver ui;
        ui.click("Your own formula");
        ui.type("Formula and ranges", "sin(3*x); noise = 0.2; rows = 100");
        ui.click("Fit a curve");
        ui.waitUntilIdle();
        const auto* train = ui.window().findChild<QAction*>("Train");
        QCOMPARE(train->text(), "Search");
        ui.showTab("Search");
        ui.click("sin");
        ui.click("cos");
        ui.type("Time limit", "1");
        ui.type("Largest size", "7");
        ui.click("Start the search");
        ui.waitUntilIdle();
        VERIFY_CONTAINS(ui.label("Search status"), "The search took");
        QCOMPARE(train->text(), "Continue");
        const auto& list = ui.find<ListTable>("Candidates");
        QVERIFY(list.topLevelItemCount() > 0);
        for (int r = 0; r < list.topLevelItemCount(); ++r) {
            const auto* row = list.topLevelItem(r);
            VERIFY_AT_MOST(row->text(CandidateList::Size).toInt(), 7);
            QVERIFY(
                !row->text(CandidateList::Text).contains(QRegularExpression("\\b(sin|cos)\\(")));
        }
        ui.type("Time limit", "9000");
        ui.whileBusy([&] {
            ui.click("Start the search");
            ui.click("Stop");
        });
        ui.waitUntilIdle();
        VERIFY_CONTAINS(ui.label("Search status"), "The search took");
        QVERIFY(ui.find("Open as a KAN").isEnabled());
    }

    void cardsEndInTheirLaws()
    {
        Driver ui;
        ui.click("A noisy power law");
        ui.waitUntilIdle();
        VERIFY_CONTAINS(shownFormula(ui), "speed^2");
        VERIFY_CONTAINS(shownFormula(ui), "sin(2*angle)");
        QCOMPARE(cellOf(ui, "Snapped numbers", "exponent of speed"), "2");
        ui.showTab("Start");
        ui.click("Find a law in one click");
        ui.waitUntilIdle();
        VERIFY_CONTAINS(ui.label("Verdict"), "This formula is exact.");
    }
};

VITRINE_TEST_MAIN(SearchWindowTest)
#include "search_window_test.moc"
