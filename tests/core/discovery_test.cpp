// Moc cannot parse <chrono>, which this brings in.
#ifndef Q_MOC_RUN
#include "core/discovery/discovery.h"
#endif
#include "core/discovery/mutation.h"
#include "core/formula/notation.h"
#include "core/table_reading/recipe.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

/// Bounded by rounds and not by time, so that a slow machine finds the same.
Findings searched(Discovery& discovery, int rounds = 150)
{
    while (rounds-- > 0 && discovery.step()) {
    }
    discovery.finish();
    return discovery.findings();
}

Findings searched(const RunSpec& spec, int rounds = 150,
                  const std::vector<std::string>& functions = {})
{
    Discovery discovery({spec, 1e6, functions});
    return searched(discovery, rounds);
}

std::string bestOf(const Findings& findings, int digits = 0)
{
    return printed(findings.candidates.at(findings.recommended).expression, Language::Text,
                   findings.variables, digits);
}

} // namespace

class DiscoveryTest : public Suite {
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
        const auto findings = searched(formulaRun((formula + "; " + ranges).toStdString()));
        QCOMPARE(bestOf(findings, 8), formula.toStdString());
        QCOMPARE(findings.verdict, "This formula is exact.");
    }

    void exactFitStopsTheSearchAndOpensAsAKan()
    {
        Discovery discovery({formulaRun("x*exp(-y); x = 1..2"), 1e6});
        int rounds = 0;
        while (discovery.step()) {
            QVERIFY(++rounds < 100);
        }
        const auto findings = discovery.findings();
        const auto run = discovery.runOf(findings.candidates.at(findings.recommended).expression);
        VERIFY_AT_MOST(run->model().scores().at("test_rmse"), 1e-12);
    }

    void noisyLawIsSnappedAndShowsItsFreeValues()
    {
        const auto findings =
            searched(formulaRun("2.37*a^2/b; a = 1..3; b = 1..3; noise = 0.02"), 10);
        QCOMPARE(bestOf(findings, 3), "2.37*a^2/b");
        const auto& constants = findings.candidates[findings.recommended].constants;
        QCOMPARE(constants.size(), 3U);
        QVERIFY(!constants[0].freeValue &&
                std::abs(constants[0].value - 2.37) < 4 * constants[0].standardError);
        QCOMPARE(constants[1].name, "exponent of a");
        QVERIFY(constants[1].freeValue != 2 &&
                std::abs(constants[1].freeValue.value_or(0) - 2) < 4 * constants[1].standardError);
        VERIFY_AT_MOST(constants[1].standardError, 0.01);
    }

    void noisyWaveIsWrittenWithoutNeedlessSigns()
    {
        for (const std::uint64_t seed : {0, 1, 2}) {
            auto spec = formulaRun("c*sin(a*b); a = 1..3; b = 1..3; c = 1..3; noise = 0.05");
            spec.seed = seed;
            QCOMPARE(bestOf(searched(spec, 40), 2), "c*sin(a*b)");
        }
    }

    void pureNoiseGivesAConstant()
    {
        for (const int rows : {20, 500}) {
            const auto csv = csvOf("a,b,c,y", rows, [](int, const Uniform& uniform) {
                return fmt::to_string(fmt::join(
                    std::array{1 + uniform(), uniform() - 0.5, 5 * uniform(), uniform()}, ","));
            });
            const auto findings =
                searched({"kan", dataAt(write(fmt::format("noise{}.csv", rows), csv))}, 25);
            QCOMPARE(findings.candidates.at(findings.recommended).expression.variables().size(),
                     0U);
            VERIFY_CONTAINS(findings.verdict, "constant");
        }
    }

    void keplersLawIsFoundFromEightPlanets()
    {
        const auto planets = write(
            "planets.csv", "au,years\n0.387,0.241\n0.723,0.615\n1,1\n1.524,1.881\n5.203,11.86\n"
                           "9.537,29.46\n19.19,84.01\n30.07,164.8\n");
        VERIFY_CONTAINS(bestOf(searched({"kan", dataAt(planets)}, 60), 2), "au^(3/2)");
    }

    void sameSeedGivesTheSameCandidates()
    {
        const auto spec = formulaRun("tanh(x*y) + x; noise = 0.01");
        const auto first = searched(spec, 4).candidates;
        QVERIFY(std::ranges::equal(first, searched(spec, 4).candidates, {}, &Candidate::expression,
                                   &Candidate::expression));
    }

    void functionsCanBeLimited()
    {
        const auto findings = searched(formulaRun("sin(3*x)"), 6, {"exp"});
        for (const auto& candidate : findings.candidates) {
            QVERIFY(!asQString(printed(candidate.expression, Language::Text, {"x"}))
                         .contains(QRegularExpression("sin|cos|tan|log|abs")));
        }
        VERIFY_CONTAINS(errorOf([] { searched(formulaRun("x"), 1, {"gamma"}); }),
                        "no function \"gamma\"");
    }

    void typedFormulaIsFittedAndRanked()
    {
        Discovery discovery(
            {formulaRun("q = 0.004*35*p/(1 + 0.004*p); p = 0..2000; noise = 0.01"), 1e6});
        discovery.addFormula("q = a*b*p/(1+a*p)");
        const auto findings = searched(discovery, 2);
        const auto& best = findings.candidates.at(findings.recommended);
        QCOMPARE(best.typed, 1);
        QVERIFY(std::abs(best.constants.at(0).value - 0.004) < 4 * best.constants[0].standardError);
        QVERIFY(std::abs(best.constants.at(1).value - 35) < 4 * best.constants[1].standardError);
        VERIFY_AT_MOST(best.constants[1].standardError, 0.1);
        VERIFY_CONTAINS(errorOf([&] { discovery.addFormula("a*q"); }), "not an input");
    }

    void formSlopesMatchFiniteDifferences()
    {
        const Evidence evidence(TableData::load("formula: x + y; y = 1..2", Settings(m_specs), 0));
        const Sample sample(evidence.training().x, evidence.training().y,
                            evidence.training().weights, 21, evidence.units(), {1, 2});
        auto random = randomFor(0, Stream::Data);
        int compared = 0;
        for (int trial = 0; trial < 200; ++trial) {
            const auto form =
                mutated(powerLaw(sample), sample, evidence.units(), searchableFunctions(), random);
            const auto equations = linearised(form, sample);
            for (int p = 0; p < equations.curvature.rows && equations.curvature(p, p) < 1e4;
                 ++p, ++compared) {
                auto nudged = form;
                auto values = freeValues(form);
                values[p] += 1e-8;
                setFreeValues(nudged, values.data());
                VERIFY_AT_MOST(std::abs((lossOf(nudged, sample) - equations.cost) / 2e-8 -
                                        equations.gradient[p]),
                               1e-3 * (1 + std::abs(equations.gradient[p])));
            }
        }
        QVERIFY(compared > 300);
    }

private:
    SettingSpecs m_specs = tableSettings();
};

VITRINE_TEST_MAIN(DiscoveryTest)
#include "discovery_test.moc"
