#include "tests/support/formula_runs.h"

using namespace vitrine;

namespace {

Run searchedLaw(const std::string& law, int mostSteps = 150, const SettingValues& settings = {})
{
    return searched(formulaRunOn("formula: " + law, settings), mostSteps);
}

std::string verdictOf(const Run& run)
{
    const auto formulas = formulasOf(run);
    return verdictOn(formulas.findings, formulas.chosen, formulas.splineError);
}

std::string notesOf(const Run& run)
{
    return fmt::to_string(fmt::join(formulasOf(run).notes, " "));
}

} // namespace

class FormulaSearchTest : public Suite {
    Q_OBJECT
private slots:
    void exactLawsAreFoundAndWrittenCleanly_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<QString>("ranges");
        QTest::newRow("product") << "q/(4*pi*r^2)" << "q = 1..5; r = 1..5; unused = 1..5";
        QTest::newRow("root") << "m/sqrt(1 - v^2/c^2)" << "m = 1..5; v = 1..2; c = 3..10";
        QTest::newRow("signed") << "x^3 - 2*x*y" << "x = -2..2; y = -1..1";
        QTest::newRow("wave") << "a*sin(2*t)" << "a = 1..2; t = 0..6";
        QTest::newRow("odd exponent") << "1.7e-09*k^0.37" << "k = 0..1e6";
    }

    void exactLawsAreFoundAndWrittenCleanly()
    {
        QFETCH(QString, formula);
        QFETCH(QString, ranges);
        const auto run = searchedLaw((formula + "; " + ranges).toStdString());
        QCOMPARE(chosenText(run, 8), formula.toStdString());
        QCOMPARE(verdictOf(run), "This formula is exact.");
        QVERIFY(run.record().step < 150);
        VERIFY_AT_MOST(1 - 1e-12, run.record().scores.at("test_r2"));
    }

    void noisyLawIsSnappedAndShowsItsFreeValues()
    {
        const auto run = searchedLaw("2.37*a^2/b; a = 1..3; b = 1..3; noise = 0.02", 10);
        QCOMPARE(chosenText(run, 3), "2.37*a^2/b");
        const auto best = chosenOf(run);
        VERIFY_AT_MOST(std::abs(best.fit.formula.constants.at(0).value - 2.37),
                       4 * best.fit.standardError(0));
        const auto& exponent = best.snapped.at(0);
        QCOMPARE(exponent.name, "exponent of a");
        VERIFY_AT_MOST(std::abs(exponent.freeValue - 2), 4 * exponent.standardError);
        VERIFY_AT_MOST(exponent.standardError, 0.01);
    }

    void noisyWaveIsWrittenWithoutNeedlessSigns()
    {
        const auto run = searchedLaw("c*sin(a*b); a = 1..3; b = 1..3; c = 1..3; noise = 0.05", 40);
        QCOMPARE(chosenText(run, 2), "c*sin(a*b)");
    }

    void pureNoiseGivesAConstantThatPredicts()
    {
        for (const int rows : {20, 500}) {
            const auto table = write(fmt::format("noise{}.csv", rows),
                                     csvOf("a,b,y", rows, [](int, const Uniform& uniform) {
                                         const std::array cells{uniform(), uniform(), uniform()};
                                         return fmt::to_string(fmt::join(cells, ","));
                                     }));
            const auto run = searched(formulaRunOn(table), 25);
            VERIFY_CONTAINS(verdictOf(run), "better than a constant");
            VERIFY_AT_MOST(std::abs(predicted(run, {table}).back() - 0.5), 0.2);
        }
    }

    void splinesAreTheYardstickOnlyOfALooseFormula()
    {
        QVERIFY(!formulasOf(searchedLaw("2*x + 1; noise = 0.01; rows = 200")).splineError);
        const auto run = searchedLaw("sin(9*x); rows = 600", 1000,
                                     {{"functions", "none"}, {"max_size", "3"}, {"seconds", "4"}});
        VERIFY_AT_MOST(formulasOf(run).splineError.value_or(1), 0.3);
        VERIFY_CONTAINS(verdictOf(run), "spline");
    }

    void keplersLawIsFoundFromEightPlanets()
    {
        const auto planets = write(
            "planets.csv", "au,years\n0.387,0.241\n0.723,0.615\n1,1\n1.524,1.881\n5.203,11.86\n"
                           "9.537,29.46\n19.19,84.01\n30.07,164.8\n");
        VERIFY_CONTAINS(chosenText(searched(formulaRunOn(planets, {}), 60), 2), "au^(3/2)");
    }

    void watchingChangesNothing()
    {
        const auto alone = searchedLaw("tanh(x*y) + x; noise = 0.01", 4);
        Run watched(catalogue(), alone.spec());
        watched.apply(Plan{4});
        while (watched.step([] { return false; })) {
            QVERIFY(formulasOf(watched).isSearching);
        }
        QCOMPARE(chosenText(watched, 17), chosenText(alone, 17));
        QVERIFY(!formulasOf(watched).isSearching);
    }

    void functionsAndSizeCanBeLimited()
    {
        const auto run = searchedLaw("sin(3*x)", 6, {{"functions", "exp"}, {"max_size", "9"}});
        for (const auto& candidate : formulasOf(run).findings.candidates) {
            QVERIFY(!asQString(textOf(candidate, {"x"}))
                         .contains(QRegularExpression("sin|cos|tan|log|abs|max|min|erf|step")));
            VERIFY_AT_MOST(candidate.size, 9);
        }
        VERIFY_CONTAINS(errorOf([] { searchedLaw("x", 1, {{"functions", "gamma"}}); }),
                        "no function \"gamma\"");
    }

    void typedFormulaIsRankedBeforeOrAfterASearch()
    {
        const std::string law = "formula: q = 3.1*sin(p)/(1 + 0.4*p); p = 0..9; noise = 0.01";
        const SettingValues limits{{"functions", "none"}};
        const FitFormula own{"q = a*sin(p)/(1 + b*p)"};
        for (const auto& run : {searched(fitted(formulaRunOn(law, limits), own), 1),
                                fitted(searched(formulaRunOn(law, limits), 1), own)}) {
            const auto findings = formulasOf(run).findings;
            QVERIFY(findings.candidates.size() > 1);
            QVERIFY(findings.candidates.at(findings.recommended).typed);
        }
    }

    void pausedSearchReopensAndGoesOnFromItsFormulas()
    {
        auto run = formulaRunOn("formula: m/sqrt(1 - v^2/c^2); m = 1..5; v = 1..2; c = 3..10");
        run.apply(Plan());
        run.apply(Train{1});
        run.save(path("paused.vitrine"));
        Run reopened(catalogue(), path("paused.vitrine"));
        QVERIFY(formulasOf(reopened).isSearching);
        QCOMPARE(chosenText(reopened, 17), chosenText(run, 17));
        reopened.apply(FinishSearch());
        QVERIFY(formulasOf(reopened).findings.finished);
        QVERIFY(reopened.record().scores.contains("test_r2"));
        reopened.undo();
        reopened.apply(Train{150});
        QCOMPARE(chosenText(reopened), "m/sqrt(1 - v^2/c^2)");
        reopened.undo();
        QCOMPARE(chosenText(reopened, 17), chosenText(run, 17));
    }

    void noCompleteRowGetsAMessage()
    {
        VERIFY_CONTAINS(
            errorOf([] { searched(formulaRunOn(fixture("curves/no_complete_row.csv"))); }),
            "No row has a value for every input");
    }

    void stepIsFound()
    {
        const auto run = searched(formulaRunOn(fixture("curves/step.csv")), 30);
        VERIFY_CONTAINS(chosenText(run), "step(");
        const auto values = predicted(run, {write("new.csv", "x\n-9\n0.495\n0.505\n9\n")});
        for (int r = 0; r < 4; ++r) {
            VERIFY_AT_MOST(std::abs(values[r] - (r < 2 ? 1 : 0)), 1e-9);
        }
    }

    void constantVariesByMaterial()
    {
        const auto run = searched(formulaRunOn(fixture("curves/by_material.csv")), 30);
        VERIFY_CONTAINS(chosenText(run, 3), "*exp(-0.3*x)");
        const auto values =
            predicted(run, {write("new.csv", "material,x\nsteel,0\nbrass,0\noak,0\n")});
        for (int r = 0; const double k : {2, 5, 9}) {
            VERIFY_AT_MOST(std::abs(values[r++] - k), 1e-6);
        }
    }

    void wideGappyAndManyLevelledTablesAreCutDown()
    {
        std::string header = "site,rare";
        for (int c = 0; c < 40; ++c) {
            header += fmt::format(",x{}", c);
        }
        const auto csv = csvOf(header + ",y", 1500, [](int r, const Uniform& uniform) {
            std::vector<double> x(40);
            std::ranges::generate(x, [&] { return 1 + uniform(); });
            return fmt::format("s{},{},{},{}", r % 300, r % 10 == 0 ? fmt::to_string(x[37]) : "",
                               fmt::join(x, ","), x[37] * x[2]);
        });
        const auto run =
            searched(formulaRunOn(write("wide.csv", csv), {{"kind", "site=category"}}));
        QCOMPARE(chosenText(run), "x2*x37");
        VERIFY_CONTAINS(notesOf(run), "site is left out: it has 300 levels");
        VERIFY_CONTAINS(notesOf(run), "24 inputs most related");
        VERIFY_CONTAINS(notesOf(run), "rare is left out of the search");
    }
};

VITRINE_TEST_MAIN(FormulaSearchTest)
#include "formula_search_test.moc"
