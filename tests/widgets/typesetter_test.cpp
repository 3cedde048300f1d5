#include "core/curves/formula.h"
#include "tests/support/suite.h"
#include "widgets/common/labels.h"
#include "widgets/common/numbers.h"
#include "widgets/formula/symbols.h"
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
        QCOMPARE(symbolFor("sigma"), (Symbol{"σ"}));
        QCOMPARE(symbolFor("Omega"), (Symbol{"Ω"}));
        QCOMPARE(symbolFor("x0"), (Symbol{"x", "0"}));
        QCOMPARE(symbolFor("tau_2"), (Symbol{"τ", "2"}));
        QCOMPARE(symbolFor("EC50"), (Symbol{"EC", "50"}));
        QCOMPARE(symbolFor("Vmax"), (Symbol{"V", "max"}));
        QCOMPARE(symbolFor("k_off"), (Symbol{"k", "off"}));
        QCOMPARE(symbolFor("body_mass"), (Symbol{"body_mass"}));
        QCOMPARE(symbolFor(""), (Symbol{""}));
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
