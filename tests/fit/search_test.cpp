#include "core/curves/named_curves.h"
#include "core/search/differences.h"
#include "core/search/form_algebra.h"
#include "core/search/mutation.h"
#include "core/search/search.h"
#include "tests/fit/measured.h"

#include <gtest/gtest.h>

using namespace vitrine;

namespace {

/// Each of these searches ends by itself, long before its limit.
Findings findingsFor(const Measurements& data, SearchOptions options = {.seconds = 120},
                     const std::vector<Candidate>& earlier = {})
{
    Search search({data}, std::move(options), earlier);
    while (search.step()) {
    }
    return search.findings();
}

const Candidate& bestOf(const Findings& findings)
{
    return findings.candidates.at(findings.recommended);
}

std::string withNames(const Findings& findings)
{
    const auto& formula = bestOf(findings).fit.formula;
    return printed(formula.notationWithNames(static_cast<int>(findings.variables.size())),
                   Language::Text, symbolsOf(formula, findings.variables));
}

} // namespace

TEST(FormKernel, AgreesWithItsPlainTwinOnRandomForms)
{
    const auto data = measured("x*z", {0.5, 3}, 37, 0.1, Interval{-2, 2});
    const ColumnScales scales(data.x, data.y);
    auto random = randomFor(1, Stream::Step);
    int compared = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const Sample sample(data.x, data.y, std::vector(37, 1.0), 37, scales,
                            trial % 2 == 0 ? ErrorScale() : ErrorScale{0.5, 2});
        auto form = mutated(powerLaw(sample), sample, scales, formFunctions(), random);
        const auto fast = problemOf(form, sample)->linearise(freeValues(form));
        const auto single = problemOf(form, sample, Precision::Single)->linearise(freeValues(form));
        const auto plain = plainlyLinearised(form, sample);
        // Differences mean nothing beside a pole, or by the exponent of a negative base. The kernel
        // takes a wave of thousands of turns for undefined.
        if (!(plain.cost < 1e3) || std::isinf(fast.cost) || !std::isfinite(mean(plain.gradient)) ||
            std::ranges::max(fast.curvature.values) > 1e8) {
            continue;
        }
        ++compared;
        SCOPED_TRACE(signatureOf(form));
        EXPECT_NEAR(fast.cost, plain.cost, 1e-9 * plain.cost);
        EXPECT_NEAR(single.cost, plain.cost, 1e-3 * plain.cost);
        for (int k = 0; k < plain.curvature.rows; ++k) {
            const double size = std::sqrt(plain.curvature(k, k));
            EXPECT_NEAR(fast.gradient[k], plain.gradient[k],
                        1e-4 * size * std::sqrt(plain.cost) + 1e-7);
            EXPECT_NEAR(std::sqrt(fast.curvature(k, k)), size, 1e-4 * size + 1e-7);
            EXPECT_NEAR(single.gradient[k], fast.gradient[k],
                        1e-2 * size * std::sqrt(plain.cost) + 1e-6);
            EXPECT_NEAR(fast.curvature(0, k), plain.curvature(0, k),
                        1e-4 * size * std::sqrt(plain.curvature(0, 0)) + 1e-7);
        }
    }
    EXPECT_GT(compared, 110);
}

TEST(Form, LosesQuarterTurnsAndIdleFunctionsButNotItsValues)
{
    const auto data = measured("x*z", {0.5, 3}, 20, 0, Interval{1, 2});
    const ColumnScales scales(data.x, data.y);
    const Sample sample(data.x, data.y, std::vector(20, 1.0), 20, scales, {});
    const auto of = [](Builtin function, double rate, double offset) {
        const Form inner{{{rate, true}, {{0, {1}}}}, {{offset, true}}};
        return Form{{{2, true}, {}, {{function, inner}}}};
    };
    const auto expectAlike = [&](const Form& a, const Form& b, double tolerance) {
        for (int r = 0; r < sample.rows; ++r) {
            EXPECT_NEAR(valuesOf(a, sample)[r], valuesOf(b, sample)[r], tolerance);
        }
    };
    for (const double phase : {-7.0, -3.1, -1.6, 0.2, 1.6, 3.3, 4.7}) {
        const auto wave = of(Builtin::Cos, 1.3, phase);
        const auto turned = withLeastPhases(wave, formFunctions());
        expectAlike(wave, turned, 1e-12);
        EXPECT_LT(std::abs(freeValues(turned).back()), 0.8);
        EXPECT_EQ(withLeastPhases(wave, {Builtin::Cos})[0].factors[0].function, Builtin::Cos);
    }
    for (const auto& idle : {of(Builtin::Abs, -1, -1), of(Builtin::Tanh, 1e-3, 0)}) {
        const auto plain = withoutNeedlessFunctions(idle, sample);
        expectAlike(idle, plain, 1e-7);
        EXPECT_FALSE(plain[0].factors[0].function);
    }
    EXPECT_TRUE(withoutNeedlessFunctions(of(Builtin::Abs, 1, -1), sample)[0].factors[0].function);
}

TEST(Search, TellsADifferenceFromARatioOrASum)
{
    const auto pairsIn = [](const char* law) {
        return likelyDifferences(measured(law, {1, 5}, 200, 0.01, Interval{1, 5})).size();
    };
    EXPECT_EQ(pairsIn("2 + cos(x - z)"), 1);
    EXPECT_EQ(pairsIn("1/(1 + (z - x)^2)"), 1);
    EXPECT_EQ(pairsIn("2 + cos(x + z)"), 0);
    EXPECT_EQ(pairsIn("x/(x + z)"), 0);
}

TEST(Search, DividesByAnInputThatChangesSign)
{
    auto data = measured("x/z", {-3, 2}, 60, 0, Interval{1, 100});
    for (int r = 0; r < data.rows(); r += 2) {
        data.x(r, 1) *= -1;
        data.y[r] *= -1;
    }
    EXPECT_EQ(withNames(findingsFor(data)), "x/z");
}

TEST(Search, GivesAQuadraticNoNeedlessIntercept)
{
    const auto findings = findingsFor(measured("0.73*x + 0.071*x^2", {4, 40}, 25, 0.005));
    EXPECT_EQ(bestOf(findings).fit.formula.freeConstants().size(), 2) << withNames(findings);
}

TEST(Search, NamesATextbookCurveFromFewNoisyRows)
{
    for (const auto& [law, range, rows, name] :
         {std::tuple("3900*exp(-0.0046*x)", Interval{50, 590}, 10, "Exponential decay"),
          {"213*x/(0.064 + x)", {0.02, 0.5}, 14, "Michaelis-Menten curve"},
          {"0.83*exp(-(x - 523.4)^2/288) + 0.05", {450, 600}, 76, "Gaussian peak"},
          {"2.5*exp(0.0174*(x - 1950))", {1950, 2020}, 36, "Exponential growth"},
          {"3*exp(-0.2*x)*cos(4.3*x + 0.7)", {0, 12}, 100, "Damped wave"}}) {
        const auto findings = findingsFor(measured(law, range, rows, 0.01));
        EXPECT_EQ(bestOf(findings).fit.formula.name, name) << withNames(findings);
        EXPECT_EQ(bestOf(findings).fit.rows, rows);
        EXPECT_TRUE(bestOf(findings).score.isCrossValidated);
    }
}

TEST(Search, DoesNotDependOnAnAxisOriginOrUnit)
{
    for (const auto& [origin, unit] : {std::pair(0.0, 1.0), {1e6, 1.0}, {0.0, 1e-9}}) {
        auto data = measured("4/(1 + exp(-1.3*(x - 4.2))) + 2*exp(-(x - 9)^2)", {0, 12}, 80, 0.01);
        std::ranges::for_each(data.x.values, [&](double& x) { x = origin + unit * x; });
        const auto name = bestOf(findingsFor(data)).fit.formula.name;
        EXPECT_TRUE(name == "Logistic curve + Gaussian peak" ||
                    name == "Gaussian peak + Logistic curve")
            << name;
    }
}

TEST(Search, KeepsAMeasuredConstantDecimalAndSnapsWhatIsExact)
{
    const auto noisy = findingsFor(measured("3.1416*x*sqrt(z)", {1, 5}, 40, 0.01, Interval{1, 9}));
    EXPECT_EQ(withNames(noisy), "a*x*sqrt(z)");
    EXPECT_NEAR(bestOf(noisy).fit.formula.constants[0].value, 3.1416,
                3 * bestOf(noisy).fit.standardError(0));
    EXPECT_NEAR(bestOf(noisy).snapped.back().freeValue, 0.5, 0.02);
    EXPECT_EQ(withNames(findingsFor(measured("pi*x*sqrt(z)", {1, 5}, 40, 0, Interval{1, 9}))),
              "pi*x*sqrt(z)");
}

TEST(Search, FindsTheLogarithmOfAProductAStepAndAConstantByLevel)
{
    EXPECT_EQ(
        withNames(findingsFor(measured("log(8.3*x/z^2)", {1, 50}, 40, 0.005, Interval{1, 30}))),
        "log(a*x/z^2)");
    const auto step = findingsFor(measured("3 - 2*step(x - 0.503)", {0, 1}, 101));
    EXPECT_EQ(textOf(bestOf(step), step.variables), "3 - 2*step(x - 0.505)");
    const auto levels = findingsFor(withLevels(measured("exp(-0.3*x)", {0, 10}, 60), {2, 5, 9}));
    EXPECT_EQ(textOf(bestOf(levels), levels.variables), "A*exp(-0.3*x)");
    EXPECT_NEAR(bestOf(levels).fit.formula.constants[1].value, 5, 1e-9);
}

TEST(Search, RecommendsAConstantOnNoise)
{
    for (int seed = 0; seed < 8; ++seed) {
        const auto findings = findingsFor(measured("5", {1, 9}, seed < 6 ? 8 : 100, 1, {}, seed));
        EXPECT_EQ(withNames(findings), "a") << seed;
        EXPECT_TRUE(verdictOn(findings, findings.recommended).starts_with("No formula"));
    }
}

TEST(Search, SaysWhereTwoLawsThatFitAlikeDiffer)
{
    const auto findings = findingsFor(measured("10*x/(9 + x)", {0.5, 3}, 9, 0.01));
    ASSERT_TRUE(findings.rival);
    EXPECT_GT(findings.rival.value().inputs[0], 3);
    EXPECT_NE(verdictOn(findings, findings.recommended).find("differ most at x = "),
              std::string::npos);
}

TEST(Search, KeepsToACapAndGoesOnFromAGivenFormula)
{
    const auto data =
        measured("2.3*x^1.7/(1 + (x/4.1)^3.3)*(1 + 0.3*sin(2.1*x))", {0.2, 12}, 70, 0.003);
    Search capped({data}, {.seconds = 120, .maxSize = 7});
    for (int round = 0; round < 5; ++round) {
        capped.step();
    }
    capped.finish();
    EXPECT_LE(capped.findings().candidates.back().size, 7);

    const auto own = candidateOf(
        fitFormula(parseWithConstants("a*x^b/(1 + (x/c)^d)*(1 + f*sin(g*x))", {"x"}), data),
        {data});
    const auto findings = findingsFor(data, {.seconds = 120}, {own});
    EXPECT_TRUE(bestOf(findings).typed);
    EXPECT_EQ(bestOf(findings).fit.rss, own.fit.rss);
}

TEST(Search, RefusesTooFewRowsAndRepeatsItselfForOneSeed)
{
    EXPECT_THROW(findingsFor(measured("x", {0, 1}, 2)), Error);
    const auto data = measured("2*x^1.3 + 1", {1, 9}, 20, 0.01);
    EXPECT_EQ(bestOf(findingsFor(data)).fit.formula.values(),
              bestOf(findingsFor(data)).fit.formula.values());
}
