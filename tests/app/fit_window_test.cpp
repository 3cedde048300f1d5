#include "tests/support/formula_pages.h"
#include "tests/support/tables.h"
#include "widgets/formula/fit_form.h"

#include <QToolTip>

using namespace vitrine;

namespace {

void openFit(Driver& ui, const Path& table)
{
    ui.drop(table);
    ui.click("Fit a curve");
    ui.waitUntilIdle();
}

void fitHillCurve(Driver& ui)
{
    openFit(ui, doseTable);
    ui.retype("dose");
    ui.click("Fit");
}

void enter(Driver& ui, int constant, FitForm::Field field, const QString& text)
{
    ui.clickRow(ui.find<QTableWidget>("Starts and bounds"), constant, field);
    ui.retype(text);
    ui.press(Qt::Key_Return);
}

void tick(Driver& ui, int constant, FitForm::Field field)
{
    auto& table = ui.find<QTableWidget>("Starts and bounds");
    const auto cell = table.visualItemRect(table.item(constant, field));
    ui.clickAt(*table.viewport(), QPoint(cell.left() + 9, cell.center().y()));
}

void saveFigure(Driver& ui, const QString& width, const Path& file)
{
    ui.click("Save figure…");
    auto& field = ui.find("Figure width");
    ui.clickAt(field, field.rect().center());
    ui.retype(width);
    ui.click("Save the figure");
    ui.answerFileDialog(file);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

double valueOf(Driver& ui, const QString& constant)
{
    return cellOf(ui, "Constants", constant).replace("−", "-").toDouble();
}

std::string decayByMaterial()
{
    return csvOf("material,t,y", 45, [](int row, const Uniform& uniform) {
        const int material = row % 3;
        const double t = 0.2 * row;
        return fmt::format("{},{},{}", std::array{"brass", "steel", "glass"}[material], t,
                           (2 + 3 * material) * std::exp(-0.3 * t) + 0.1 * uniform());
    });
}

} // namespace

class FitWindowTest : public Suite {
    Q_OBJECT
private slots:
    void laboratoryCurveIsFittedSavedReopenedAndPublished()
    {
        constexpr int badLine = 32;
        QString interval;
        {
            Driver ui;
            fitHillCurve(ui);
            QCOMPARE(ui.label("Formula name"), "Hill curve");
            QVERIFY(cellOf(ui, "Constants", "EC50").startsWith("3.03"));
            auto& residuals = ui.find<Plot>("Residual plot");
            ui.pointAt(residuals, placeOfLine(residuals, badLine));
            VERIFY_CONTAINS(QToolTip::text(), "Line 32 of the file");
            const auto before = cellOf(ui, "Constants", "EC50", 3);
            ui.clickAt(residuals, placeOfLine(residuals, badLine));
            interval = cellOf(ui, "Constants", "EC50", 3);
            QVERIFY(interval != before);
            ui.tool("Save");
            ui.answerFileDialog(path("dose.vitrine"));
        }
        Driver ui;
        ui.drop(path("dose.vitrine"));
        ui.waitUntilIdle();
        QCOMPARE(cellOf(ui, "Constants", "EC50", 3), interval);
        QVERIFY(QRegularExpression("^2\\.\\d+×10⁻⁷ to 3\\.\\d+×10⁻⁷$").match(interval).hasMatch());
        VERIFY_CONTAINS(copiedAs(ui, "LaTeX with names"), "EC50");
        const auto& plot = ui.find<Plot>("Fit plot");
        QVERIFY(plot.content().logX);
        QCOMPARE(seriesIn(plot, "Left out").lines, std::vector{badLine});
        QVERIFY(!seriesIn(plot, "95% confidence").spread.empty());
        saveFigure(ui, "8", path("dose.pdf"));
        // 8 cm is 227 pt.
        VERIFY_CONTAINS(QString::fromLatin1(QByteArray::fromStdString(readFile(path("dose.pdf")))),
                        "/MediaBox [0 0 227");
    }

    void figureHasItsWidthAndEightPointTextOnWhiteInEitherTheme()
    {
        Driver ui;
        ui.menu("Dark theme");
        fitHillCurve(ui);
        ui.click("Prediction");
        saveFigure(ui, "12", path("dose.svg"));
        const auto svg = asQString(readFile(path("dose.svg")));
        const auto size = QRegularExpression("width=\"([\\d.]+)mm\".*viewBox=\"0 0 (\\d+)",
                                             QRegularExpression::DotMatchesEverythingOption)
                              .match(svg);
        VERIFY_AT_MOST(std::abs(size.captured(1).toDouble() - 120), 0.1);
        const double pointsPerUnit = 120 / 25.4 * 72 / size.captured(2).toDouble();
        int texts = 0;
        for (const auto& text :
             QRegularExpression("<text[^>]*font-size=\"([\\d.]+)").globalMatch(svg)) {
            VERIFY_AT_MOST(std::abs(pointsPerUnit * text.captured(1).toDouble() - 8), 0.2);
            ++texts;
        }
        QVERIFY(texts > 10);
        saveFigure(ui, "8", path("dose.png"));
        const QImage image(path("dose.png").c_str());
        VERIFY_AT_MOST(std::abs(1.0 * image.width() / image.dotsPerMeterX() - 0.08), 1e-4);
        QCOMPARE(image.pixelColor(0, 0), Qt::white);
    }

    void controlsStandLeftOfALogAxisAndAreLeftOutUndoably()
    {
        constexpr int control = 36;
        Driver ui;
        fitHillCurve(ui);
        auto& plot = ui.find<Plot>("Fit plot");
        const auto place = placeOfLine(plot, control);
        QVERIFY(place.x() > 0 && place.x() < placeOfLine(plot, 2).x());
        ui.clickAt(plot, place);
        const auto out = seriesIn(plot, "Left out");
        QCOMPARE(out.x, std::vector{0.0});
        VERIFY_CONTAINS(ui.snapshot().history.back(), QString::number(out.lines[0]));
        ui.tool("Undo");
        QVERIFY(seriesIn(plot, "Left out").x.empty());
        ui.tool("Redo");
        ui.clickAt(plot, placeOfLine(plot, out.lines[0]));
        QVERIFY(seriesIn(plot, "Left out").x.empty());
        ui.drag(plot, placeOfLine(plot, 18), placeOfLine(plot, 18) + QPointF(30, 0));
        QVERIFY(seriesIn(plot, "Left out").x.empty());
        ui.click("Log x");
        QVERIFY(!plot.content().logX);
    }

    void rowsClickedInQuickSuccessionAreAllLeftOut()
    {
        Driver ui;
        fitHillCurve(ui);
        auto& plot = ui.find<Plot>("Fit plot");
        ui.whileBusy([&] {
            ui.clickAt(plot, placeOfLine(plot, 5));
            ui.clickAt(plot, placeOfLine(plot, 32));
        });
        ui.waitUntilIdle();
        QCOMPARE(seriesIn(plot, "Left out").lines, (std::vector{5, 32}));
    }

    void startsBoundsAndFixedConstantsAreObeyed()
    {
        Driver ui;
        openFit(ui, doseTable);
        ui.click("Fit");
        VERIFY_CONTAINS(ui.label("Fit problem"), "Pick a curve");
        ui.type("Find a curve", "4PL");
        tick(ui, 0, FitForm::Fixed);
        ui.click("Fit");
        VERIFY_CONTAINS(ui.label("Fit problem"), "To fix Bottom");
        enter(ui, 0, FitForm::Start, "low");
        ui.click("Fit");
        VERIFY_CONTAINS(ui.label("Fit problem"), "not \"low\"");
        enter(ui, 0, FitForm::Start, "2");
        enter(ui, 1, FitForm::Most, "95");
        ui.click("Fit");
        QCOMPARE(cellOf(ui, "Constants", "Bottom", 3), "fixed");
        QCOMPARE(valueOf(ui, "Bottom"), 2);
        QCOMPARE(valueOf(ui, "Top"), 95);
        ui.click("Remove");
        QVERIFY(valueOf(ui, "Top") > 98);
    }

    void groupsGetTheirOwnCurvesAndShareConstants()
    {
        Driver ui;
        openFit(ui, write("decay.csv", decayByMaterial()));
        ui.choose("Group", "material");
        ui.type("My formula", "A*exp(-k*t)");
        QVERIFY(valueOf(ui, "k (steel)") > 0);
        tick(ui, 1, FitForm::Shared);
        ui.click("Fit");
        VERIFY_AT_MOST(std::abs(valueOf(ui, "k") - 0.3), 0.02);
        VERIFY_AT_MOST(std::abs(valueOf(ui, "A (glass)") - 8), 0.15);
        const auto& plot = ui.find<Plot>("Fit plot");
        const int glass = seriesIn(plot, "glass").colour;
        std::map<int, double> starts;
        for (const auto& series : plot.content().series) {
            if (series.style == PlotSeries::Style::Bold) {
                starts[series.colour] = series.y.front();
            }
        }
        QCOMPARE(starts.size(), 3U);
        VERIFY_AT_MOST(std::abs(starts.at(glass) - 8), 0.15);
    }

    void errorsGiveBarsWeightsAndChiSquared()
    {
        Driver ui;
        ui.drop(write(
            "wire.csv", csvOf("current,sd,voltage\nA,V,V", 20, [](int row, const Uniform& u) {
                return fmt::format("{},{},{}", 0.5 * row + 0.3 * u(), 0.5 + 0.05 * row, row + u());
            })));
        ui.click("More settings");
        ui.type("uncertainty", "sd");
        ui.click("Fit a curve");
        ui.waitUntilIdle();
        ui.type("Find a curve", "straight");
        const auto& plot = ui.find<Plot>("Fit plot");
        QCOMPARE(plot.content().xLabel, "current (A)");
        QCOMPARE(plot.content().yLabel, "voltage (V)");
        QCOMPARE(seriesIn(plot, "Data").spread.front(), 0.5);
        QVERIFY(!cellOf(ui, "Statistics", "χ²").isEmpty());
        QVERIFY(cellOf(ui, "Correlations", "b").startsWith("−0."));
        ui.choose("Weights", "Robust to outliers");
        ui.click("Fit");
        VERIFY_CONTAINS(cellOf(ui, "Statistics", "Loss"), "obust");
    }

    void constantsThatTheRowsCannotSeparateShowNoNumbers()
    {
        Driver ui;
        fitHillCurve(ui);
        const auto good = ui.label("Verdict");
        ui.type("My formula", "a*b*c");
        QCOMPARE(cellOf(ui, "Constants", "a"), "");
        QCOMPARE(cellOf(ui, "Constants", "a", 3), "not determined");
        QVERIFY(ui.label("Verdict") != good);
        ui.type("My formula", "a*");
        VERIFY_CONTAINS(ui.message(), "at its end");
    }

    void formulaAndConstantsLeaveInEveryFormat()
    {
        Driver ui;
        fitHillCurve(ui);
        for (const auto& [format, phrase] : {std::pair("Text with numbers", "e-07/c"),
                                             {"Text with names", "(EC50/c)^Hill"},
                                             {"LaTeX with numbers", "\\frac"},
                                             {"Spreadsheet formula", "\t="},
                                             {"Python", "def predict(c):"},
                                             {"C", "double predict("},
                                             {"Constants as text", "EC50"},
                                             {"Constants as LaTeX", "tabular"},
                                             {"Constants as cells", "EC50\t3.03"}}) {
            VERIFY_CONTAINS(copiedAs(ui, format), phrase);
        }
        ui.click("Save…");
        ui.answerFileDialog(path("constants.tsv"));
        VERIFY_CONTAINS(readFile(path("constants.tsv")), "EC50\t3.03");
        ui.click("Predict a table…");
        ui.answerFileDialog(write("doses.csv", "c\n1\n"));
        ui.answerFileDialog(path("out.csv"));
        VERIFY_CONTAINS(readFile(path("out.csv")), "99.");
    }

    void tablePageShowsItsRowsAndLeavesOneOutOfEveryRun()
    {
        Driver ui;
        ui.drop(doseTable);
        auto& plot = ui.find<Plot>("Target plot");
        auto& rows = ui.find<QTableView>("Rows");
        QCOMPARE(rows.model()->rowCount(), 36);
        QCOMPARE(rows.model()->index(0, 2).data().toString(), "6.14");
        ui.clickAt(plot, placeOfLine(plot, 32));
        VERIFY_CONTAINS(ui.label("Notes"), "Left out: line 32.");
        ui.press(QKeySequence::Undo);
        QVERIFY(seriesIn(plot, "Left out").x.empty());
        ui.tool("Redo");
        const auto cell = rows.visualRect(rows.model()->index(3, 0));
        ui.clickAt(*rows.viewport(), QPoint(cell.left() + 9, cell.center().y()));
        QCOMPARE(seriesIn(plot, "Left out").lines, (std::vector{5, 32}));
        ui.click("Train an MLP");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().spec.settings.at("leave_out"), "5,32");
        ui.showTab("dose_with_controls.csv");
        ui.click("Fit a curve");
        ui.waitUntilIdle();
        QCOMPARE(seriesIn(ui.find<Plot>("Fit plot"), "Left out").lines, (std::vector{5, 32}));
    }

    void tablePagePlotsTheTargetAgainstAnyColumn()
    {
        Driver ui;
        ui.drop(write("decay.csv", decayByMaterial()));
        const auto& plot = ui.find<Plot>("Target plot");
        ui.choose("Plotted column", "t");
        QCOMPARE(seriesIn(plot, "Data").x[5], 1);
        ui.choose("Plotted column", "material");
        QVERIFY(plot.content().xLevels.contains("steel"));
    }
};

VITRINE_TEST_MAIN(FitWindowTest)
#include "fit_window_test.moc"
