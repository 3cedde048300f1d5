#include "core/exports/code_export.h"
#include "core/exports/spreadsheet.h"
#include "core/formula/parser.h"
#include "core/kan/kan_model.h"
#include "core/table_data/table_spellings.h"
#include "tests/support/formula_runs.h"
#include "tests/support/program.h"

using namespace vitrine;

namespace {

Encoding encodingOfNumbers(const std::vector<std::string>& inputs)
{
    Encoding encoding{{}, {{{"y"}, ColumnKind::Number, {}, {}}}};
    for (const auto& name : inputs) {
        encoding.inputs.push_back({{name}, ColumnKind::Number, {}, {}, 1});
    }
    return encoding;
}

std::string cellFor(const std::string& formula, const std::vector<std::string>& inputs = {"x", "z"})
{
    Vocabulary vocabulary{inputs};
    const auto cells = spreadsheetOf({inputs, {"y"}, {parseFormula(formula, vocabulary)}},
                                     encodingOfNumbers(inputs));
    return asQString(cells).section('\t', -1).trimmed().toStdString();
}

std::string exportOf(const Run& run, FormulaFormat format)
{
    const auto formulas = formulasOf(run);
    return exported(formulas, formulas.chosen, format);
}

bool agree(double found, double wanted)
{
    return std::isnan(wanted) ? std::isnan(found)
                              : found == wanted || std::abs(found / wanted - 1) < 1e-9;
}

} // namespace

class FormulaExportTest : public Suite {
    Q_OBJECT
    /// Each call's arguments are written as both languages read them.
    void verifyCode(const std::string& python, const std::string& c,
                    const std::vector<std::string>& calls, const std::vector<double>& wanted)
    {
        write("model.py", fmt::format("{}print(predict({}))\n", python,
                                      fmt::join(calls, "))\nprint(predict(")));
        write("model.c",
              fmt::format(
                  "{}#include <stdio.h>\nint main(void) {{ printf(\"%.17g\\n\", predict({})); }}\n",
                  c, fmt::join(calls, ")); printf(\"%.17g\\n\", predict(")));
        for (const auto* command : {"python3 -X utf8 -W error model.py",
                                    "cc -Wall -Werror model.c -lm -o model && ./model"}) {
            const auto outcome = runProgram(path(""), "sh", {"-c", command});
            const auto lines = outcome.out.trimmed().split('\n');
            QVERIFY2(lines.size() == std::ssize(wanted), qPrintable(outcome.err));
            for (int i = 0; i < lines.size(); ++i) {
                const double found = lines[i].endsWith("nan") ? NAN : lines[i].toDouble();
                QVERIFY2(agree(found, wanted[i]), fmt::format("{} gives {} at {}, not {}", command,
                                                              found, calls[i], wanted[i])
                                                      .c_str());
            }
        }
    }

    void verifyCode(const Run& run, const std::vector<std::string>& calls,
                    const std::vector<double>& wanted)
    {
        verifyCode(exportOf(run, FormulaFormat::Python), exportOf(run, FormulaFormat::C), calls,
                   wanted);
    }

private slots:
    void lineOverDecadesIsALineBeyondItsData()
    {
        const auto run = searched(formulaRunOn(fixture("curves/line_over_decades.csv")));
        QCOMPARE(exportOf(run, FormulaFormat::Text), "y = 2*x - 1");
        QCOMPARE(predicted(run, {write("new.csv", "x\n0.25\n-3\n")}), (std::vector{-0.5, -7.0}));
        verifyCode(run, {"0.25", "-3"}, {-0.5, -7});
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::Spreadsheet), "\t=2*A2-1\n");
    }

    void hillCurveIsItsBottomAtZero()
    {
        const auto run = fitted(formulaRunOn(fixture("curves/dose_with_controls.csv")), {"hill"});
        const auto wanted = predicted(run, {write("new.csv", "c\n0\n1e-7\n-1\n")});
        QCOMPARE(wanted[0], chosenOf(run).fit.formula.constants[0].value);
        verifyCode(run, {"0", "1e-7", "-1"}, wanted);
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::Spreadsheet),
                        asQString(fmt::format("=IF(A2=0,{},", wanted[0])));
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::LatexWithNames), "\\frac{\\mathrm{EC50}}{c}");
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::Latex), "3.03 \\times 10^{-7}");
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::ConstantsLatex), "$\\mathrm{Top}$ & $99.1");
    }

    void codeFollowsIeeeRules_data()
    {
        QTest::addColumn<QString>("formula");
        for (const auto* formula :
             {"x/z", "x^z", "1/(1 + exp(x*z))", "log(x) + sqrt(z)", "sinh(x*z) + cos(1/x)",
              "arctanh(x) + arcsin(z)", "max(log(x), z) - min(z, sqrt(x))",
              "step(log(x)) + sign(sqrt(z)) + erf(x)"}) {
            QTest::newRow(formula) << formula;
        }
    }

    void codeFollowsIeeeRules()
    {
        QFETCH(QString, formula);
        Vocabulary vocabulary{{"x", "z"}};
        const auto expression = parseFormula(formula.toStdString(), vocabulary);
        std::vector<std::string> calls;
        std::vector<double> wanted;
        for (const double x : {-900.0, -1.0, 0.0, 0.5, 1.0, 900.0}) {
            for (const double z : {-3.0, -0.5, 0.0, 0.5, 900.0, 901.0}) {
                calls.push_back(fmt::format("{}, {}", x, z));
                wanted.push_back(evaluate(expression, std::array{x, z}.data()).value);
            }
        }
        const auto code = [&](Language language) {
            return exportCode(expression, encodingOfNumbers({"x", "z"}), language,
                              tableSpellings());
        };
        verifyCode(code(Language::Python), code(Language::C), calls, wanted);
    }

    void groupsAndComparisonsAreExported()
    {
        const auto run = fitted(formulaRunOn(fixture("curves/by_material.csv")),
                                {.formula = "k*exp(-r*x) + c*(x > 4)",
                                 .fixed = {{"c", 0.01}},
                                 .group = "material",
                                 .separate = {"k"}});
        verifyCode(run, {R"("oak", 4)", R"("Steel", 5)"},
                   predicted(run, {write("new.csv", "material,x\noak,4\nSteel,5\n")}));
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::Text), "\nk (oak) = ");
        VERIFY_CONTAINS(exportOf(run, FormulaFormat::Spreadsheet),
                        R"(IF(LOWER(A2)=LOWER("oak"),1,0))");
    }

    void groupThatWasNeverFittedGetsNoNumber_data()
    {
        QTest::addColumn<QStringList>("groups");
        QTest::addColumn<QString>("other");
        QTest::addColumn<bool>("otherIsLeftOut");
        QTest::newRow("labels") << QStringList{"oak", "ash", "elm"} << "fir" << false;
        QTest::newRow("two labels") << QStringList{"oak", "ash"} << "fir" << false;
        QTest::newRow("numbers") << QStringList{"10", "20"} << "15" << false;
        QTest::newRow("label left out") << QStringList{"oak", "ash"} << "fir" << true;
        QTest::newRow("number left out") << QStringList{"10", "20"} << "15" << true;
    }

    void groupThatWasNeverFittedGetsNoNumber()
    {
        QFETCH(QStringList, groups);
        QFETCH(QString, other);
        QFETCH(bool, otherIsLeftOut);
        const auto known = groups[0].toStdString();
        const auto unknown = other.toStdString();
        const auto table =
            write("groups.csv", csvOf("g,x,y", 25, [&](int r, const Uniform& u) {
                      const auto g = r % groups.size();
                      return fmt::format(
                          "{},{},{}", r == 0 && otherIsLeftOut ? unknown : groups[g].toStdString(),
                          r + 0.5, 3 + (g + 1) * (r + 0.5) + 0.01 * u());
                  }));
        const auto rows =
            write("new.csv", fmt::format("g,x,y\n{},2,5\n{},2,5\n{},4,7\n", known, unknown, known));
        auto run = fitted(formulaRunOn(table, {{"test", rows}}),
                          {.formula = "a + b*x", .group = "g", .separate = {"b"}});
        if (otherIsLeftOut) {
            run.apply(LeaveOutRow{2});
        }
        const auto wanted = predicted(run, {rows});
        VERIFY_AT_MOST(std::abs(wanted[0] - 5), 0.05);
        QVERIFY(std::isnan(wanted[1]));
        QVERIFY(std::isnan(predicted(run, {rows}, "upper")[1]));
        VERIFY_CONTAINS(predictFor(run.facet<TablePredictor>(), {rows}).notes.back(),
                        "no prediction for 1 row, the first on line 3");
        QCOMPARE(chosenOf(run).score.rows, 2);
        VERIFY_AT_MOST(run.model().scoresOn(dataAt(rows)).at("test_rmse"), 0.05);
        const auto call = [](const std::string& group) {
            return group[0] <= '9' ? group + ", 2" : '"' + group + "\", 2";
        };
        verifyCode(run, {call(known), call(unknown)}, {wanted[0], NAN});
        const auto cells = exportOf(run, FormulaFormat::Spreadsheet);
        QVERIFY2(cells.ends_with(",NA())\n"), cells.c_str());
    }

    void spreadsheetKeepsTheOrderOfOperations()
    {
        QCOMPARE(cellFor("exp(-x^2)"), "=EXP(-(A2^2))");
        QCOMPARE(cellFor("z - x^2"), "=B2-A2^2");
        QCOMPARE(cellFor("x^(z^2)"), "=A2^(B2^2)");
        QCOMPARE(cellFor("(x + 1)/(2*pi*z)"), "=(A2+1)/(2*PI()*B2)");
        QCOMPARE(cellFor("1.5e-9*log(arctan(x))"), "=1.5E-09*LN(ATAN(A2))");
        QCOMPARE(cellFor("max(step(x - 2), sqrt(z))"), "=MAX(IF(A2-2>=0,1,0),SQRT(B2))");
        std::vector<std::string> wide(28);
        std::ranges::generate(wide, [n = 0]() mutable { return fmt::format("x{}", n++); });
        QCOMPARE(cellFor("x25*x27", wide), "=Z2*AB2");
    }

    void usersTextStaysTextInASpreadsheet()
    {
        const auto table =
            write("odd.csv", csvOf("=1+1,@kind,-y", 20, [](int r, const Uniform& u) {
                      return fmt::format("{},{},{}", u(), r % 3 == 0 ? R"("a""b")" : "=c", u());
                  }));
        const auto run = fitted(formulaRunOn(table), {.formula = "proportional", .group = "@kind"});
        const auto cells = exportOf(run, FormulaFormat::Spreadsheet);
        QVERIFY2(cells.starts_with("'=1+1\t'@kind\t'-y\n"), cells.c_str());
        VERIFY_CONTAINS(cells, "\t'=c\t=");
        QCOMPARE(textCell("a\tb\n=c"), "a b =c");
    }

    void kanComputesTheFormula_data()
    {
        QTest::addColumn<QString>("formula");
        for (const auto* formula : {"a*x*exp(-z)", "a*max(x - 1.4, 0)", "a*min(x, z^2)",
                                    "a*max(1.2, x)*erf(z - 1)", "a*step(x - 1.5) + z"}) {
            QTest::newRow(formula) << formula;
        }
    }

    void kanComputesTheFormula()
    {
        QFETCH(QString, formula);
        const auto run =
            fitted(formulaRunOn("formula: x*z; x = 1..2; z = 0..2"), {formula.toStdString()});
        const auto [spec, command] = run.facet<FormulaFacet>().asKan(0);
        Run kan(catalogue(), spec);
        kan.apply(command);
        const auto rows = write("new.csv", "x,z\n1.1,0.3\n1.45,1.7\n1.9,1.2\n");
        const auto wanted = predicted(run, {rows});
        const auto found = predicted(kan, {rows});
        for (std::size_t r = 0; r < wanted.size(); ++r) {
            VERIFY_AT_MOST(std::abs(found[r] - wanted[r]), 1e-9);
        }
        const auto code = [&](Language language) {
            return exportCode(kan.facet<KanModel>().network(),
                              kan.facet<TablePredictor>().encoding(), language, tableSpellings());
        };
        verifyCode(code(Language::Python), code(Language::C), {"1.45, 1.7", "1.9, 1.2"},
                   {found[1], found[2]});
    }
};

VITRINE_TEST_MAIN(FormulaExportTest)
#include "formula_export_test.moc"
