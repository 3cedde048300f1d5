#include "tests/support/formula_runs.h"
#ifndef Q_MOC_RUN
#include "core/curves/named_curves.h"
#include "core/run/run_file.h"
#endif

using namespace vitrine;

namespace {

/// y = 1 + 2x, off by ±0.1 in turn, and by 30 on line 6.
std::string lineCsv(double outlier = 0)
{
    return csvOf("x,y", 12, [=](int r, const Uniform&) {
        return fmt::format("{},{}", r * 0.5,
                           1 + r + (r % 2 == 0 ? 0.1 : -0.1) + (r == 4) * outlier);
    });
}

double valueOf(const Run& run, const std::string& label)
{
    const auto constants = chosenOf(run).fit.formula.constants;
    const auto found = std::ranges::find(constants, label, &FormulaConstant::label);
    return found != constants.end() ? found->value : NAN;
}

} // namespace

#define VERIFY_NEAR(value, wanted, share) VERIFY_AT_MOST(std::abs((value) / (wanted) - 1), share)

class FormulaFitTest : public Suite {
    Q_OBJECT
    Run runOn(const std::string& csv, const SettingValues& settings = {})
    {
        return formulaRunOn(write(fmt::format("table{}.csv", m_tables++), csv), settings);
    }

    int m_tables = 0;

private slots:
    void doseWithControlsGivesTheHillCurve()
    {
        for (const auto* formula : {"Bottom+(Top-Bottom)/(1+(EC50/c)^Hill)", "hill"}) {
            const auto run =
                fitted(formulaRunOn(fixture("curves/dose_with_controls.csv")), {formula});
            QCOMPARE(chosenOf(run).fit.rows, 36);
            VERIFY_NEAR(valueOf(run, "Top"), 99.1, 1e-3);
            VERIFY_NEAR(valueOf(run, "EC50"), 3.03e-7, 3e-3);
            VERIFY_NEAR(valueOf(run, "Hill"), 1.24, 5e-3);
        }
    }

    void intervalOfALineIsTheTextbooks()
    {
        const auto run = fitted(runOn("x,y\n0,1\n1,3\n2,2\n3,6\n"), {"a + b*x"});
        // a = 0.9, b = 1.4, s² = 2.1; at x = 4 the variance is s²(1 + 1/4 + 2.5²/5), and t
        // = 4.3027.
        const PredictionRequest request{.source = write("new.csv", "x\n4\n"), .level = 0.95};
        VERIFY_NEAR(predicted(run, request)[0], 6.5, 1e-9);
        VERIFY_NEAR(predicted(run, request, "upper")[0] - 6.5, 4.30265 * std::sqrt(5.25), 1e-5);
        VERIFY_NEAR(6.5 - predicted(run, request, "lower")[0], 4.30265 * std::sqrt(5.25), 1e-5);
    }

    void fitNeedsOnlyAsManyRowsAsConstantsAndOnlyItsOwnColumns()
    {
        const auto two = fitted(runOn("x,y\n1,3\n2,5\n"), {"line"});
        VERIFY_NEAR(valueOf(two, "b"), 2, 1e-9);
        VERIFY_CONTAINS(chosenOf(two).fit.problem, "no more rows than constants");
        VERIFY_CONTAINS(errorOf([&] { fitted(runOn("x,y\n1,3\n2,5\n"), {"quadratic"}); }),
                        "3 constants");
        const auto gappy = fitted(formulaRunOn(fixture("curves/no_complete_row.csv")), {"k*a"});
        QCOMPARE(chosenOf(gappy).fit.rows, 3);
        QCOMPARE(predicted(gappy, {write("new.csv", "a\n7\n")})[0], 7.0);
    }

    void weightsChangeTheFit()
    {
        const auto csv = "x,y,s\n1,1,0.1\n2,2.2,0.1\n3,2.7,0.2\n4,9,10\n5,5.1,0.2\n6,5.9,0.1\n";
        const auto slopeBy = [&](const char* weights) {
            return valueOf(
                fitted(runOn(csv, {{"uncertainty", "s"}}), {.formula = "k*x", .weights = weights}),
                "k");
        };
        VERIFY_NEAR(slopeBy("ordinary"), 110.4 / 91, 1e-9);
        VERIFY_NEAR(slopeBy("errors"), 4920.36 / 4950.16, 1e-9);
        VERIFY_NEAR(slopeBy("robust"), 1, 0.02);
        VERIFY_NEAR(slopeBy("relative"), 1.21, 0.01);
        VERIFY_CONTAINS(errorOf([&] { slopeBy("heavy"); }), "relative, errors or robust");
        const auto run =
            fitted(runOn(csv, {{"uncertainty", "s"}}), {.formula = "k*x", .weights = "errors"});
        VERIFY_AT_MOST(predicted(run, {write("new.csv", "x\n1\n")}, "lower")[0], 0.9);
    }

    void boundsAndFixedConstantsHold()
    {
        const auto fixed = fitted(runOn(lineCsv()), {.formula = "line", .fixed = {{"a", 3}}});
        QCOMPARE(valueOf(fixed, "a"), 3.0);
        QCOMPARE(fixed.model().parameterCount(), 1);
        const auto bounded = fitted(runOn(lineCsv()), {.formula = "line", .upper = {{"b", 1.5}}});
        QCOMPARE(valueOf(bounded, "b"), 1.5);
        const auto started =
            fitted(runOn(lineCsv()), {.formula = "a + b^2*x", .start = {{"b", -1}}});
        VERIFY_NEAR(valueOf(started, "b"), -std::sqrt(2), 0.01);
    }

    void groupsShareSomeConstants_data()
    {
        QTest::addColumn<QStringList>("levels");
        QTest::addColumn<QString>("inputs");
        QTest::newRow("two labels") << QStringList{"a", "b"} << "";
        QTest::newRow("labels that are no input") << QStringList{"a", "b", "c"} << "x";
        QTest::newRow("numbers") << QStringList{"20", "25.5", "37"} << "";
    }

    void groupsShareSomeConstants()
    {
        QFETCH(QStringList, levels);
        QFETCH(QString, inputs);
        const auto levelOf = [&](int r) { return levels[r % levels.size()].toStdString(); };
        const auto csv = csvOf("g,x,y", 30, [&](int r, const Uniform& uniform) {
            const double x = 5 * uniform();
            return fmt::format("{},{},{}", levelOf(r), x,
                               (2 + r % levels.size()) * std::exp(-0.3 * x));
        });
        auto run = fitted(runOn(csv, {{"inputs", inputs.toStdString()}}),
                          {.formula = "decay", .group = "g", .separate = {"A"}});
        QCOMPARE(formulasOf(run).groupColumns, std::vector<std::string>{"g"});
        VERIFY_NEAR(valueOf(run, "k"), 0.3, 1e-8);
        VERIFY_NEAR(valueOf(run, "A (" + levelOf(1) + ")"), 3, 1e-8);
        VERIFY_NEAR(predicted(run, {write("new.csv", "x,g\n0," + levelOf(0))})[0], 2, 1e-8);
        run.apply(FitFormula{.formula = "decay", .group = "g"});
        VERIFY_NEAR(valueOf(run, "k (" + levelOf(1) + ")"), 0.3, 1e-8);
        run = searched(std::move(run), 2);
        QCOMPARE(std::ranges::count(formulasOf(run).findings.candidates, true, &Candidate::typed),
                 2);
    }

    void datesCountElapsedTime()
    {
        const auto run =
            fitted(runOn(csvOf("day,y", 20,
                               [](int r, const Uniform&) {
                                   return fmt::format("2024-03-{:02},{}", r + 1, 5 + 3 * r);
                               })),
                   {"line"});
        VERIFY_CONTAINS(formulasOf(run).units.at(0), "since 2024-03-01");
        VERIFY_NEAR(predicted(run, {write("new.csv", "day\n2024-04-01\n")})[0], 98, 1e-9);
    }

    void testRowsAreScoredAndNotFitted()
    {
        const auto test = write("test.csv", "x,y\n10,22\n20,40\n");
        const auto run = fitted(runOn("x,y\n0,1\n1,3\n2,5\n4,9\n", {{"test", test}}), {"line"});
        QCOMPARE(chosenOf(run).fit.rows, 4);
        VERIFY_NEAR(run.record().scores.at("test_rmse"), 1, 1e-9);
        VERIFY_NEAR(run.model().scoresOn(dataAt(test)).at("test_rmse"), 1, 1e-9);
    }

    void rowIsLeftOutUndoablyAndOnTheRecord()
    {
        auto run = fitted(searched(runOn(lineCsv(30)), 2), {"a + b*x"});
        const double pulled = valueOf(run, "b");
        run.apply(LeaveOutRow{6});
        VERIFY_NEAR(valueOf(run, "b"), 2, 0.01);
        for (const auto& candidate : formulasOf(run).findings.candidates) {
            QCOMPARE(candidate.fit.rows, 11);
        }
        QVERIFY(formulasOf(run).rows->leftOut[4] && formulasOf(run).rows->lines[4] == 6);
        Run replayed(catalogue(), run.spec());
        for (const auto& command : run.journal().commands.items()) {
            replayed.apply(command);
        }
        QCOMPARE(chosenText(replayed, 17), chosenText(run, 17));
        run.undo();
        QCOMPARE(valueOf(run, "b"), pulled);
        replayed.apply(PutBackRow{6});
        VERIFY_NEAR(valueOf(replayed, "b"), pulled, 1e-9);
    }

    void fitsAreChosenAndRemoved()
    {
        auto run = fitted(fitted(runOn(lineCsv()), {"line"}), {"proportional"});
        QCOMPARE(chosenOf(run).fit.formula.name, "Proportion");
        run.apply(ChooseFormula());
        QCOMPARE(chosenOf(run).fit.formula.name, "Straight line");
        run.apply(RemoveFit{formulasOf(run).chosen});
        QCOMPARE(chosenOf(run).fit.formula.name, "Proportion");
        run.apply(RemoveFit{0});
        VERIFY_CONTAINS(errorOf([&] { predicted(run, {write("new.csv", "x\n1\n")}); }),
                        "no formula yet");
    }

    void badRequestsNameTheirCauseAndChangeNothing()
    {
        auto run = fitted(runOn(plantsCsv(), {{"target", "height"}}), {"a*lambda"});
        const auto before = run.state().model.structure.dump();
        const std::vector<std::pair<Command, const char*>> requests{
            {FitFormula{"a*lambda + height"}, "not an input"},
            {FitFormula{"soil*lambda"}, "is a category"},
            {FitFormula{"hill"}, "has one input"},
            {FitFormula{.formula = "a*lambda", .start = {{"b", 1}}}, "no constant \"b\""},
            {FitFormula{.formula = "a*lambda", .weights = "errors"}, "column of positive errors"},
            {FitFormula{.formula = "a*lambda", .separate = {"a"}}, "name the column"},
            {FitFormula{.formula = "a*lambda", .group = "height"}, "cannot be the group"},
            {LeaveOutRow{1}, "holds no row"},
            {PutBackRow{2}, "not left out"},
            {ChooseFormula{1}, "from 0 to 0"},
            {FinishSearch(), "No search"}};
        for (const auto& request : requests) {
            VERIFY_CONTAINS(errorOf([&] { run.apply(request.first); }), request.second);
            QCOMPARE(run.state().model.structure.dump(), before);
        }
    }

    void inseparableConstantsShowNoNumbers()
    {
        const auto fit = chosenOf(fitted(runOn(lineCsv()), {"a*b*x + c"})).fit;
        VERIFY_CONTAINS(constantsLine(fit), "a is undetermined, b is undetermined, c = 1.0");
        VERIFY_CONTAINS(constantsAsCells(fit), "b\tundetermined\t\t\t\n");
    }

    void savedRunPredictsWithoutItsTable()
    {
        const auto table = write("line.csv", lineCsv());
        const auto run = fitted(searched(formulaRunOn(table), 2), {"a + b*x^n"});
        run.save(path("run.vitrine"));
        remove(table);
        const Run reopened(catalogue(), path("run.vitrine"));
        QCOMPARE(reopened.state().model.structure.dump(), run.state().model.structure.dump());
        const auto rows = write("new.csv", "x\n1\n100\n");
        QCOMPARE(predicted(reopened, {rows}, "upper"), predicted(run, {rows}, "upper"));
        QVERIFY(!formulasOf(reopened).rows);
        write("line.csv", lineCsv(1));
        VERIFY_CONTAINS(errorOf([&] { reopened.model().requireData(); }), "not the one");
    }

    void malformedFormulasAreRefusedOnOpening()
    {
        const auto state = fitted(runOn(lineCsv()), {"line"}).state();
        const std::vector<std::pair<const char*, const char*>> faults{
            {"/findings/candidates/0/expression", R"(["variable", 1])"},
            {"/findings/candidates/0/expression", R"(["constant", -1])"},
            {"/findings/candidates/0/expression", R"(["^", 1])"},
            {"/findings/candidates/0/expression", R"(["gamma", 1])"},
            {"/findings/candidates/0/covariance", "[1]"},
            {"/findings/candidates/0/undetermined", "[2]"},
            {"/findings/recommended", "1"},
            {"/chosen", "1"},
            {"/table/inputs", "2"}};
        for (const auto& [place, value] : faults) {
            auto broken = state;
            broken.model.structure.at(Json::json_pointer(place)) = Json::parse(value);
            writeRunFile(path("broken.vitrine"), broken);
            VERIFY_CONTAINS(errorOf([&] { Run(catalogue(), path("broken.vitrine")); }), "formulas");
        }
    }

    void docsListEveryNamedCurve()
    {
        std::string table = "| Key | Curve | Formula |\n|---|---|---|\n";
        for (const auto& curve : namedCurves()) {
            table += fmt::format("| `{}` | {} | `{}` |\n", curve.key, curve.name, curve.formula);
        }
        QVERIFY2(readFile(Path(VITRINE_SOURCE_DIR) / "docs/curves.md").ends_with(table),
                 table.c_str());
    }
};

VITRINE_TEST_MAIN(FormulaFitTest)
#include "formula_fit_test.moc"
