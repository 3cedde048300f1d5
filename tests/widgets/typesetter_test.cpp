#include "core/curves/formula.h"
#include "core/formula/symbols.h"
#include "tests/support/suite.h"
#include "widgets/common/labels.h"
#include "widgets/common/numbers.h"
#include "widgets/formula/typesetter.h"

using namespace vitrine;

namespace {

std::vector<Typeset> linesOf(const std::string& text, double width)
{
    const auto formula = parseWithConstants(text, {"x"});
    return typesetEquation("y", formula.notationWithNames(1), qt(symbolsOf(formula, {"x"})),
                           mathFont(12), width);
}

} // namespace

class TypesetterTest : public Suite {
    Q_OBJECT
private slots:
    void namesGetGreekLettersAndSubscripts()
    {
        QCOMPARE(inGreek("sigma"), "σ");
        QCOMPARE(inGreek("Omega"), "Ω");
        QCOMPARE(symbolFor("x0"), (Symbol{"x", "0"}));
        QCOMPARE(symbolFor("tau_2"), (Symbol{"tau", "2"}));
        QCOMPARE(symbolFor("EC50"), (Symbol{"EC", "50"}));
        QCOMPARE(symbolFor("Vmax"), (Symbol{"V", "max"}));
        QCOMPARE(symbolFor("k_off"), (Symbol{"k", "off"}));
        QCOMPARE(symbolFor("body_mass"), (Symbol{"body_mass"}));
        QCOMPARE(symbolFor(""), (Symbol{""}));
    }

    void latexHasLettersSubscriptsAndUprightWords()
    {
        QCOMPARE(latexName("EC50"), "\\mathrm{EC50}");
        QCOMPARE(latexName("Omega"), "\\Omega");
        QCOMPARE(latexName("Alpha"), "\\mathrm{Alpha}");
        QCOMPARE(latexName("tau_2"), "\\tau_{2}");
        QCOMPARE(latexName("Km"), "K_{m}");
        QCOMPARE(latexName("Vmax"), "V_{\\mathrm{max}}");
        QCOMPARE(latexName("body_mass"), "\\mathrm{body\\_mass}");
    }

    void brokenProductIsIndentedUnderItsTermWhichHasItsLinesToItself()
    {
        const auto lines =
            linesOf("a*x + b*exp(-k*x - m*x^2)*sin(omega*x + phi)*log(c + d*x) + f", 220);
        const auto leftOf = [](const Typeset& line) { return line.ink.boundingRect().left(); };
        QVERIFY(lines.size() >= 3);
        QVERIFY(leftOf(lines[lines.size() - 2]) > leftOf(lines[1]) + 5);
    }

    void secondArgumentIsSet()
    {
        QVERIFY(linesOf("max(x, threshold)", INFINITY)[0].width >
                linesOf("max(x, t)", INFINITY)[0].width + 20);
    }

    void longFormulasWrapInsideProductsBracketsAndFractions()
    {
        const std::string sum = "(a + b*x + c*x^2 + d*x^3 + f*x^4 + g*x^5)";
        for (const auto& text : {sum, "A*exp" + sum, "sin(x)/" + sum, "sqrt" + sum, sum + "^3"}) {
            const auto lines = linesOf(text, 200);
            QVERIFY2(lines.size() > 1, text.c_str());
            for (const auto& line : lines) {
                VERIFY_AT_MOST(line.width, 200);
            }
        }
    }

    void numbersReadAsInPrint()
    {
        QCOMPARE(numberText(-3.031e-7, 3), "−3.03×10⁻⁷");
        QCOMPARE(numberText(1.2, 3, true), "1.20");
        QCOMPARE(numberText(12345, 2, true), "12000");
        QCOMPARE(numberText(95, 2, true), "95");
        QCOMPARE(numberText(2.5e12, 6), "2.5×10¹²");
    }
};

VITRINE_TEST_MAIN(TypesetterTest)
#include "typesetter_test.moc"
