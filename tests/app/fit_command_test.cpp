#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

using namespace vitrine;

class FitCommandTest : public Suite {
    Q_OBJECT
    Outcome vitrine(const QString& arguments, const QByteArray& input = {})
    {
        write("dose.csv", readFile(fixture("curves/dose_with_controls.csv")));
        write("line.csv", "x,y,s\n0,1,1\n1,3,1\n2,2,2\n3,6,2\n");
        return runVitrine(path(""), arguments, input);
    }

private slots:
    void fitGivesTheTextbookStatistics()
    {
        const auto fit = vitrine("fit line.csv --target y --formula a+b*x --json").json();
        QCOMPARE(fit.at("variables"), Json({{"x", "x"}}));
        QCOMPARE(fit.at("loss"), "ordinary least squares");
        QCOMPARE(fit.at("converged"), true);
        QCOMPARE(fit.at("rss").get<double>(), 4.2);
        const auto& slope = fit.at("constants").at(1);
        QCOMPARE(slope.at("name"), "b");
        QCOMPARE(slope.at("standard_error").get<double>(), std::sqrt(0.42));
        VERIFY_AT_MOST(std::abs(slope.at("upper").get<double>() - 4.18844), 1e-5);
        QCOMPARE(fit.at("correlations")[0][1].get<double>(), -1.5 / std::sqrt(3.5));
        const auto weighted =
            vitrine("fit line.csv --errors s --formula line --fix a=1 --json").json();
        QCOMPARE(weighted.at("constants").size(), 1U);
        QCOMPARE(weighted.at("chi_squared").get<double>(), 10.5 - 6.25 * 6.25 / 4.25);
    }

    void namedCurveIsPrintedInItsParameters()
    {
        const auto text = vitrine("fit dose.csv --formula hill").out;
        for (const auto* part : {"Hill curve: Bottom = ", "EC50 = 3.03e-07 ± ", "95% from",
                                 "correlation", "Loss: ordinary least squares", "AICc: "}) {
            VERIFY_CONTAINS(text, part);
        }
        VERIFY_CONTAINS(vitrine("fit --list").out, "Michaelis-Menten");
    }

    void inseparableConstantsHaveNoNumbers()
    {
        const auto fit = vitrine("fit line.csv --target y --formula a*b*x --json").json();
        QVERIFY(fit.at("constants")[0].at("value").is_null());
        VERIFY_CONTAINS(vitrine("fit line.csv --target y --formula a*b*x").out, "cannot separate");
    }

    void boundsAreReadAndBadOptionsRefused()
    {
        const QString line = "fit line.csv --target y --input x --formula line --json ";
        const auto fit = vitrine(line + "--bounds a=2..,b=..0.5 --start a=3").json();
        QCOMPARE(fit.at("constants")[1].at("value"), 0.5);
        for (const auto* option : {"--start a", "--fix a=x", "--bounds a=1", "--bounds a=2..1",
                                   "--weights errors", "--group nothing", "--out line.csv"}) {
            QCOMPARE(vitrine(line + option).status, 2);
        }
    }

    void discoverListsTheSameFitAsTyped()
    {
        const auto fit = vitrine("fit dose.csv --formula hill --json").json();
        const auto candidates =
            vitrine("discover dose.csv --formula hill --seconds 1 --json").json().at("candidates");
        const auto typed = std::find_if(candidates.begin(), candidates.end(),
                                        [](const Json& c) { return c.at("typed") == true; });
        QVERIFY(typed != candidates.end());
        QCOMPARE(typed->at("constants"), fit.at("constants"));
        QCOMPARE(typed->at("formula"), fit.at("formula"));
    }

    void savedFitIsInspectedEditedExportedAndScored()
    {
        vitrine("fit line.csv --target y --formula a+b*x --out a.vitrine --json").json();
        VERIFY_CONTAINS(vitrine("inspect a.vitrine").out, "text 0.9 + 1.4*x");
        QCOMPARE(vitrine("formula a.vitrine --names").out, "y = a + b*x\n");
        QCOMPARE(vitrine("formula a.vitrine --digits 1").out, "y = 0.9 + 1*x\n");
        VERIFY_CONTAINS(vitrine("formula a.vitrine --format spreadsheet").out, "*A2\n");
        QCOMPARE(vitrine("formula a.vitrine --format c --json").json().at("arguments"),
                 Json::array({"x", "s"}));
        QCOMPARE(
            vitrine("eval a.vitrine --data line.csv --json").json().at("test_r2").get<double>(),
            0.7);
        VERIFY_CONTAINS(vitrine("predict a.vitrine --data line.csv --level 0.5 --keep s").out,
                        "line,lower,upper,s\n");
        vitrine("edit a.vitrine --script - --out b.vitrine --json",
                R"([{"do": "leave-out", "line": 4}])")
            .json();
        QCOMPARE(vitrine("formula b.vitrine --json").json().at("rows"), 3);
    }

    void searchIsResumedAndSavedAsAKan()
    {
        const QString law = R"(discover "formula: x*exp(-z); x = 1..2" --seconds 0.5 --json )";
        const auto capped = vitrine(law + "--max-size 3 --out a.vitrine").json();
        VERIFY_AT_MOST(capped.at("complexity").get<double>(), 3);
        const auto resumed = vitrine("discover --resume a.vitrine --max-size 0 --seconds 600 "
                                     "--as-kan --out k.vitrine --json")
                                 .json();
        QCOMPARE(resumed.at("formula"), "x*exp(-z)");
        const auto kan = vitrine("eval k.vitrine --json").json();
        QVERIFY(kan.contains("edges"));
        VERIFY_AT_MOST(kan.at("test_rmse").get<double>(), 1e-12);
        VERIFY_CONTAINS(vitrine("discover --resume k.vitrine").err, "needs a formula");
    }
};

VITRINE_TEST_MAIN(FitCommandTest)
#include "fit_command_test.moc"
