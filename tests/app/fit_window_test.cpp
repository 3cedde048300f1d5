#include "tests/support/formula_pages.h"
#include "tests/support/tables.h"
#include "widgets/formula/candidate_list.h"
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
        VERIFY_CONTAINS(ui.message(), "Pick a curve");
        ui.type("Find a curve", "4PL");
        tick(ui, 0, FitForm::Fixed);
        ui.click("Fit");
        VERIFY_CONTAINS(ui.message(), "To fix Bottom");
        enter(ui, 0, FitForm::Start, "low");
        ui.click("Fit");
        VERIFY_CONTAINS(ui.message(), "not \"low\"");
        enter(ui, 0, FitForm::Start, "2");
        enter(ui, 1, FitForm::Most, "95");
        ui.click("Fit");
        QCOMPARE(cellOf(ui, "Constants", "Bottom", 3), "fixed");
        QCOMPARE(valueOf(ui, "Bottom"), 2);
        QCOMPARE(valueOf(ui, "Top"), 95);
        ui.click("Remove");
        QVERIFY(valueOf(ui, "Top") > 98);
    }

    void messagesMoveNothing()
    {
        Driver ui;
        fitHillCurve(ui);
        const auto places = [&] {
            QList<QRect> all;
            for (const auto* name : {"Remove", "Fit", "Starts and bounds", "Fit plot"}) {
                const auto& widget = ui.find(name);
                all.append({widget.mapTo(&ui.window(), QPoint()), widget.size()});
            }
            return all;
        };
        const auto before = places();
        ui.click("Dismiss");
        QCOMPARE(ui.message(), "");
        QCOMPARE(places(), before);
        enter(ui, 0, FitForm::Start, QString("long ").repeated(200));
        ui.click("Fit");
        VERIFY_CONTAINS(ui.message(), "long long");
        QCOMPARE(places(), before);
    }

    void reopenedFitRefillsItsFormAndSoDoesPickingAnother()
    {
        const auto table = write("decay.csv", decayByMaterial());
        {
            Driver ui;
            openFit(ui, table);
            ui.type("Find a curve", "straight");
            ui.type("My formula", "A*exp(-k*t) + c");
            ui.choose("Group", "material");
            ui.choose("Weights", "Robust to outliers");
            enter(ui, 0, FitForm::Start, "4");
            enter(ui, 1, FitForm::Least, "0.01");
            enter(ui, 2, FitForm::Start, "0.05");
            tick(ui, 1, FitForm::Shared);
            tick(ui, 2, FitForm::Fixed);
            ui.click("Fit");
            ui.tool("Save");
            ui.answerFileDialog(path("decay.vitrine"));
        }
        Driver ui;
        ui.drop(path("decay.vitrine"));
        ui.waitUntilIdle();
        const auto& constants = ui.find<QTableWidget>("Starts and bounds");
        QCOMPARE(ui.find<QLineEdit>("My formula").text(), "A*exp(-k*t) + c");
        QCOMPARE(ui.find<QComboBox>("Weights").currentText(), "Robust to outliers");
        QCOMPARE(ui.find<QComboBox>("Group").currentText(), "material");
        QCOMPARE(constants.item(0, FitForm::Start)->text(), "4");
        QCOMPARE(constants.item(1, FitForm::Least)->text(), "0.01");
        QCOMPARE(constants.item(2, FitForm::Start)->text(), "0.05");
        QCOMPARE(constants.item(0, FitForm::Shared)->checkState(), Qt::Unchecked);
        QCOMPARE(constants.item(1, FitForm::Shared)->checkState(), Qt::Checked);
        QCOMPARE(constants.item(2, FitForm::Fixed)->checkState(), Qt::Checked);
        ui.clickRow(ui.find<ListTable>("Candidates"), 0, CandidateList::Text);
        QCOMPARE(ui.find<QListWidget>("Named curves").currentItem()->text(), "Straight line");
        QCOMPARE(ui.find<QComboBox>("Weights").currentText(), "Equal");
        QCOMPARE(ui.find<QComboBox>("Group").currentText(), "Nothing");
    }

    void groupThatWasNeverFittedIsNotPredicted()
    {
        Driver ui;
        openFit(ui, write("decay.csv", decayByMaterial()));
        ui.choose("Group", "material");
        ui.type("My formula", "A*exp(-k*t) + c");
        ui.click("Predict a table…");
        ui.answerFileDialog(write("new.csv", "material,t\nwood,1\n"));
        ui.answerFileDialog(path("out.csv"));
        VERIFY_CONTAINS(ui.message(), "no constants for that value of material");
        VERIFY_CONTAINS(readFile(path("out.csv")), "\n,1,0,2,,\n");
    }

    void residualsStayExactlyUnderTheirPoints()
    {
        Driver ui;
        openFit(ui, write("large.csv", csvOf("x,y", 20, [](int row, const Uniform& uniform) {
                              return fmt::format("{},{}", row + 1.5,
                                                 1e-7 * (1000 + row + 0.1 * uniform()));
                          })));
        auto& curves = ui.find<Plot>("Fit plot");
        const auto verifyAligned = [&] {
            for (const int line : {2, 21}) {
                QCOMPARE(placeOfLine(ui.find<Plot>("Residual plot"), line).x(),
                         placeOfLine(curves, line).x());
            }
        };
        ui.type("My formula", "a + b*x");
        verifyAligned();
        ui.choose("Weights", "Relative to the curve");
        ui.click("Fit");
        verifyAligned();
        ui.turnWheel(curves, curves.rect().center(), 3);
        QVERIFY(!curves.isFollowing());
        verifyAligned();
    }

    void figureTakesItsOwnAxisTitles()
    {
        Driver ui;
        fitHillCurve(ui);
        ui.click("Save figure…");
        for (const auto& [name, title] :
             {std::pair("X axis title", "Agonist (M)"), {"Y axis title", "Effect (%)"}}) {
            ui.click(name);
            ui.retype(title);
        }
        ui.click("Save the figure");
        ui.answerFileDialog(path("titled.svg"));
        VERIFY_CONTAINS(readFile(path("titled.svg")), ">Agonist (M)<");
        VERIFY_CONTAINS(readFile(path("titled.svg")), ">Effect (%)<");
        QCOMPARE(ui.find<Plot>("Fit plot").content().xLabel, "c");
    }

    void fitThatDoesNotConvergeGivesNoNumbersAnywhere()
    {
        Driver ui;
        // It nears a straight line only as b and d grow without end.
        const auto line = write("line.csv", csvOf("x,y", 12, [](int row, const Uniform&) {
                                    return fmt::format("{},{}", row + 1.5, 2 * row + 4);
                                }));
        openFit(ui, line);
        ui.type("My formula", "exp(a*x + b) - exp(d)");
        VERIFY_CONTAINS(ui.label("Verdict"), "did not converge");
        QCOMPARE(cellOf(ui, "Constants", "a"), "");
        QCOMPARE(cellOf(ui, "Constants", "a", 3), "the fit failed");
        QCOMPARE(cellOf(ui, "Statistics", "AICc"), "");
        const auto& plot = ui.find<Plot>("Fit plot");
        QCOMPARE(seriesIn(plot, "Failed fit").style, PlotSeries::Style::Dashed);
        QVERIFY(seriesIn(plot, "95% confidence").x.empty());
        QCOMPARE(copiedAs(ui, "Text with numbers"), copiedAs(ui, "Text with names"));
        copiedAs(ui, "Python");
        VERIFY_CONTAINS(ui.message(), "did not converge");
        ui.click("Dismiss");
        ui.click("Predict a table…");
        ui.answerFileDialog(line);
        ui.answerFileDialog(path("failed.csv"));
        VERIFY_CONTAINS(ui.message(), "did not converge");
        QVERIFY(!exists(path("failed.csv")));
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
        VERIFY_CONTAINS(ui.label("Loss"), "obust");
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
        VERIFY_CONTAINS(ui.label("Plan"), "A formula is fitted to all");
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

    void threePointsAreFittedThoughNoNetworkCouldBe()
    {
        Driver ui;
        ui.drop(write("standards.csv", "x,y\n1,2.1\n2,3.9\n4,8.3\n"));
        QVERIFY(!ui.find("Train a KAN").isEnabled());
        QCOMPARE(seriesIn(ui.find<Plot>("Target plot"), "Data").y.size(), 3U);
        ui.click("Fit a curve");
        ui.waitUntilIdle();
        ui.type("Find a curve", "proportion");
        VERIFY_AT_MOST(std::abs(valueOf(ui, "a") - 43.1 / 21), 0.001);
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
