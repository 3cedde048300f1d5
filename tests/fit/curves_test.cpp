#include "core/base/error.h"
#include "core/curves/fit.h"
#include "core/curves/named_curves.h"
#include "core/curves/tape.h"
#include "tests/fit/measured.h"

#include <gtest/gtest.h>

using namespace vitrine;

namespace {

Fit fitOf(const std::string& text, const Measurements& data, const Weighting& weighting = {})
{
    return fitFormula(formulaFrom(text, 0, data), data, weighting);
}

std::string shown(const Fit& fit, const Measurements& data)
{
    return printed(fit.formula.notationWithNumbers(data.x.columns, digitsToKeep(fit, data)),
                   Language::Text, symbolsOf(fit.formula, data.variables));
}

} // namespace

TEST(Tape, AgreesWithPlainEvaluationAndWithDifferences)
{
    const auto data = measured("x", {0.3, 4}, 21);
    auto formula = parseWithConstants("a*exp(-b*x)*sin(c*x + d) + (x/a)^b/sqrt(1 + c*x^2) + max(x "
                                      "- a, d*x) + erf(b*x)*log(c + x)",
                                      {"x"});
    std::vector values{1.3, 0.7, 2.1, 0.4};
    const auto plainly = [&](int k, double change) {
        auto moved = values;
        moved[k] += change;
        formula.setValues(moved);
        return evaluate(formula.expression(), data.x);
    };
    Tape tape(formula.expression(), data.x);
    const auto fast = tape.values(values);
    Matrix slopes(4, data.rows());
    tape.slopes(slopes);
    for (int k = 0; k < 4; ++k) {
        for (int r = 0; r < data.rows(); ++r) {
            EXPECT_NEAR(fast[r], plainly(k, 0)[r], 1e-13);
            EXPECT_NEAR(slopes(k, r), (plainly(k, 1e-6)[r] - plainly(k, -1e-6)[r]) / 2e-6, 1e-7);
        }
    }
}

TEST(Fit, StraightLineHasTheTextbookErrorsAndBands)
{
    const auto data = measured("1 + 2*x", {-1, 1}, 11, 0.1);
    const auto fit = fitOf("line", data);
    const double s = std::sqrt(fit.rss / 9);
    const double spread = 4.4; // Σ x²
    EXPECT_NEAR(fit.formula.constants[0].value, mean(data.y), 1e-12);
    EXPECT_NEAR(fit.standardError(0), s / std::sqrt(11), 1e-12);
    EXPECT_NEAR(fit.standardError(1), s / std::sqrt(spread), 1e-12);
    EXPECT_NEAR(fit.interval(1).span(), 2 * 2.2621571628 * fit.standardError(1), 1e-9);
    EXPECT_NEAR(fit.correlation(0, 1), 0, 1e-12);
    EXPECT_NEAR(fit.aicc, 11 * std::log(fit.rss / 11) + 6 + 24.0 / 7, 1e-9);
    const auto bands = bandsAt(fit, Matrix(1, 1, 3));
    EXPECT_NEAR(bands.confidence[0], 2.2621571628 * s * std::sqrt(1.0 / 11 + 9 / spread), 1e-9);
    EXPECT_NEAR(bands.prediction[0], 2.2621571628 * s * std::sqrt(12.0 / 11 + 9 / spread), 1e-9);
}

TEST(Fit, GivesNoErrorForAConstantThatMovesWithAnUndeterminedOne)
{
    const auto data = measured("1 + 2*x - 0.01*x^2", {0, 10}, 20);
    auto formula = parseWithConstants("a*exp(b*x) + d", {"x"});
    formula.setValues(std::vector{2e6, 1e-6, 1 - 2e6});
    EXPECT_EQ(assessed(formula, data, {}).undetermined.size(), 3);
    EXPECT_EQ(fitOf("a*b*x + c", data).undetermined.size(), 2);
}

TEST(Fit, NeedsNoStartingValuesInAnyUnits)
{
    for (const auto& [law, range, formula] :
         {std::tuple("3e-9*exp(-(x - 5.234e-7)^2/2e-16)", Interval{4.5e-7, 6e-7},
                     "A*exp(-(x - m)^2/w)"),
          {"7e5/(1 + exp(-0.09*(x - 1961)))", {1880, 2020}, "L/(1 + exp(-k*(x - x0)))"},
          {"2.4*sin(31473*x + 0.8) + 0.4", {0, 0.002}, "a*sin(2*pi*x/T + p) + c"},
          {"exp(16.5 - 3985/(x - 39.7))", {275, 470}, "exp(A - B/(x - C))"},
          {"min(3.7*x, 410)", {0, 200}, "min(a*x, b)"},
          {"5 + 90/(1 + (3e-7/x)^1.3)",
           {0, 3e-6},
           "Bottom + (Top - Bottom)/(1 + (EC50/x)^Hill)"}}) {
        const auto fit = fitOf(formula, measured(law, range, 120));
        EXPECT_TRUE(fit.converged) << formula;
        EXPECT_GT(fit.r2, 1 - 1e-14) << formula;
    }
}

TEST(Fit, EachNamedCurveRecoversItself)
{
    ASSERT_GE(namedCurves().size(), 30U);
    for (const auto& curve : namedCurves()) {
        auto data = measured("x", {0.8, 6}, 60);
        auto truth = curve.of(0, data);
        for (std::size_t k = 0; k < truth.constants.size(); ++k) {
            truth.constants[k].value =
                std::array{1.7, 2.3, 0.9, 1.4}.at(k) * (curve.key == "antoine" && k == 2 ? -1 : 1);
        }
        data.y = evaluate(truth.expression(), data.x);
        EXPECT_GT(fitOf(curve.key, data).r2, 1 - 1e-9) << curve.key;
    }
}

TEST(Fit, IntervalsCoverTheTruthAsOftenAsTheySay)
{
    int covered = 0;
    for (int seed = 0; seed < 200; ++seed) {
        const auto data = measured("5*exp(-0.3*x)", {0, 10}, 12, 0.05, {}, seed);
        auto formula = formulaFrom("decay", 0, data);
        formula.setValues(std::array{5.0, 0.3});
        covered +=
            assessed(refitted(formula, data, {}, 1e-9), data, {}).interval(1).contains(0.3) ? 1 : 0;
    }
    EXPECT_NEAR(covered, 190, 8);
}

TEST(Fit, HonoursBoundsFixedConstantsAndGroups)
{
    const auto data = withLevels(measured("exp(-0.3*x)", {0, 10}, 60), {2, 5, 9});
    auto formula = varyingBy(formulaFrom("decay", 0, data), 0, data.categories[0]);
    const auto fit = fitFormula(formula, data);
    EXPECT_EQ(shown(fit, data), "A*exp(-0.3*x)");
    EXPECT_EQ(fit.formula.constants[1].label(), "A (B)");
    EXPECT_NEAR(fit.formula.constants[2].value, 9, 1e-9);

    formula.constants[3].bounds = {0, 0.2};
    formula.constants[0].fixed = true;
    formula.constants[0].value = 1;
    const auto held = fitFormula(formula, data);
    EXPECT_EQ(held.formula.constants[3].value, 0.2);
    EXPECT_EQ(held.formula.constants[0].value, 1);
    EXPECT_TRUE(std::isnan(held.standardError(0)));
    EXPECT_NE(held.problem.find("A bound holds k"), std::string::npos);
}

TEST(Fit, WeightsAreOrdinaryUnlessAskedFor)
{
    auto data = measured("3*x", {1, 10}, 10);
    data.y.back() = 60;
    EXPECT_NEAR(fitOf("a*x", data).formula.constants[0].value, 3 + 300.0 / 385, 1e-12);
    EXPECT_NEAR(fitOf("a*x", data, {0}).formula.constants[0].value, 3.3, 1e-8);
    EXPECT_NEAR(fitOf("a*x", data, {.robust = true}).formula.constants[0].value, 3, 1e-4);
    data.errors.assign(10, 0.5);
    data.errors.back() = 1e6;
    EXPECT_NEAR(fitOf("a*x", data, {.byErrors = true}).formula.constants[0].value, 3, 1e-9);
    EXPECT_EQ(Weighting().name(), "ordinary least squares");
}

TEST(Fit, SaysWhichConstantsTheDataCannotSeparate)
{
    const auto fit = fitOf("a*b*x + c", measured("2*x + 1", {0, 5}, 20, 0.01));
    EXPECT_NE(fit.problem.find("cannot separate a, b"), std::string::npos);
    EXPECT_TRUE(std::isnan(fit.standardError(0)));
    EXPECT_GT(fit.standardError(2), 0);
    EXPECT_THROW(fitOf("a*log(x)", measured("x", {-1, 1}, 9)), Error);
    EXPECT_THROW(fitOf("cubic", measured("x", {-1, 1}, 3)), Error);
}

TEST(Fit, IsPrintedAsAScientistWouldWriteIt)
{
    const auto shownFor = [](const char* curve, const char* law, Interval range) {
        const auto data = measured(law, range, 71);
        return shown(fitOf(curve, data), data);
    };
    EXPECT_EQ(shownFor("gaussian", "0.83*exp(-(x - 523.4)^2/288)", {450, 600}),
              "0.83*exp(-(x - 523.4)^2/288)");
    EXPECT_EQ(shownFor("growth", "2.5*exp(0.017*(x - 1950))", {1950, 2020}),
              "2.5*exp(0.017*(x - 1950))");
    EXPECT_EQ(shownFor("sine", "-2*sin(3*x - 2.641592654)", {0, 9}), "2*sin(3*x + 0.5)");
    EXPECT_EQ(shownFor("bateman", "12*(exp(-0.13*x) - exp(-1.1*x))", {0, 30}),
              "12*(exp(-0.13*x) - exp(-1.1*x))");
}
