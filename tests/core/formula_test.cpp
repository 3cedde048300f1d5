#include "core/base/error.h"
#include "core/base/random.h"
#include "core/formula/notation.h"
#include "core/formula/parser.h"
#include "core/formula/tidy.h"
#include "tests/support/suite.h"

using namespace vitrine;

namespace {

const std::vector<std::string> names{"x", "y", "flow rate"};

Expression parsed(const std::string& text)
{
    Vocabulary vocabulary{names};
    return parseFormula(text, vocabulary);
}

std::string textOf(const Expression& expression, Language language = Language::Text)
{
    return printed(expression, language, language == Language::Latex ? names : quotedNames(names));
}

Expression randomExpression(int depth, Random& random)
{
    const auto next = [&] { return randomExpression(depth - 1, random); };
    const auto constant = [&] { return number(std::uniform_real_distribution(-3.0, 3.0)(random)); };
    switch (depth == 0 ? random() % 2 : 2 + random() % 5) {
    case 0:
        return variable(static_cast<int>(random() % 3));
    case 1:
        return sum({product({constant(), variable(0)}), constant()});
    case 2:
        return sum({next(), product({constant(), next()}), constant()});
    case 3:
        return product({next(), next()});
    case 4:
        return power(next(), number(std::array{-2.0, -1.0, 0.5, 2.0, 1.37}.at(random() % 5)));
    default:
        return call(static_cast<Builtin>(random() % 13), next());
    }
}

} // namespace

class FormulaTest : public Suite {
    Q_OBJECT
private slots:
    void formulasAreSimplifiedAsTheyAreRead()
    {
        for (const auto& [typed, simple] : {std::pair("x + x - y*0 + 2*3", "2*x + 6"),
                                            {"x*y/x**3", "y/x^2"},
                                            {"-x^2", "-x^2"},
                                            {"2^-1*X", "x/2"},
                                            {"sqrt(1 - `flow rate`)", "sqrt(1 - `flow rate`)"},
                                            {"x/(4*pi*y)", "x/(4*pi*y)"},
                                            {"ln(x)*1e-20", "1e-20*log(x)"},
                                            {"(x*y)^2", "x^2*y^2"},
                                            {"x^(2/3)", "x^(2/3)"},
                                            {"2*(x + 1)", "2*x + 2"}}) {
            QCOMPARE(textOf(parsed(typed)), simple);
        }
    }

    void errorsNameThePlace()
    {
        VERIFY_CONTAINS(errorOf([] { parsed("2 x"); }), "before \"x\"");
        VERIFY_CONTAINS(errorOf([] { parsed("sin(x"); }), "closing bracket at its end");
        VERIFY_CONTAINS(errorOf([] { parsed("z + 1"); }), "x, y, flow rate");
        VERIFY_CONTAINS(errorOf([] { parsed("sine(x)"); }), "no function \"sine\"");
        VERIFY_CONTAINS(errorOf([] { parsed(std::string(5000, '(')); }), "50 levels");
        VERIFY_CONTAINS(errorOf([] { parsed(std::string(5000, '-')); }), "50 levels");
    }

    void rewritingAndPrintingKeepTheValue()
    {
        auto random = randomFor(2, Stream::Data);
        const std::array point{0.37, 0.81, -0.6};
        int compared = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            const auto expression = randomExpression(3, random);
            const auto [value, slope] = evaluate(expression, point.data(), 0);
            if (!(std::abs(value) < 1e4 && std::abs(slope) < 1e4)) {
                continue;
            }
            ++compared;
            for (const auto& other :
                 {normalised(expression), factored(expression), parsed(textOf(expression)),
                  parsed(textOf(expression, Language::Python))}) {
                QVERIFY2(std::abs(evaluate(other, point.data()).value - value) <
                             1e-8 * (1 + std::abs(value)),
                         (textOf(expression) + " became " + textOf(other)).c_str());
            }
        }
        QVERIFY(compared > 500);
    }

    void tidyingRemovesRoundingErrorOnly()
    {
        Matrix rows(3, 3);
        rows.values = {0.1, 0.5, 1, -0.7, 0.2, 1, 0.9, -0.4, 1};
        const auto noisy = parsed("0.5*exp(0.6931471805599453 + 0.25*(2*y + 1e-14)^2 + "
                                  "cos(1.5707963267948968 - 3.14159265358979*x)) + 1e-15");
        QCOMPARE(textOf(tidied(noisy, rows)), "exp(y^2 + sin(pi*x))");
        QCOMPARE(textOf(tidied(parsed("1.000001*x + 0.00001"), rows)), "1.000001*x + 1e-05");
    }

    void namesStayTextInLatexAndCode()
    {
        QCOMPARE(textOf(parsed("sqrt(x)/`flow rate`^2"), Language::Latex),
                 "\\frac{\\sqrt{x}}{\\textrm{flow rate}^{2}}");
        QCOMPARE(latexName("a_1 & $\\x%"), "\\textrm{a\\_1 \\& \\$\\textbackslash{}x\\%}");
        QCOMPARE(identifiersFor({"a b", "a_b", "lambda", "2x", "砂", "sin", "ok", "int"}),
                 (std::vector<std::string>{"a_b_2", "a_b", "lambda_", "x2x", "x", "sin_", "ok",
                                           "int_"}));
    }
};

VITRINE_TEST_MAIN(FormulaTest)
#include "formula_test.moc"
