#include "core/catalogue/presets.h"
#include "core/exports/code_export.h"
#include "core/kan/picture.h"
#include "core/kan_model/commands.h"
#include "core/run/run.h"
#include "core/table_data/table_spellings.h"
#include "core/table_models/predictions.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

Command randomEdit(const Run& run, Random& random)
{
    const auto picture = pictureOf(run.facet<KanModel>());
    const auto edge = picture.edges[random() % picture.edges.size()].id;
    const auto& library = functionLibrary();
    const std::vector<Command> edits{
        FixEdge{edge, library[random() % library.size()]->name},
        FixEdge{edge, library[random() % library.size()]->name},
        FixEdge{edge, random() % 2 == 0 ? "x^0.37" : "sqrt(x)*cosh(x)"},
        UnfixEdge{edge},
        RemoveEdge{edge},
        RemoveNode{{edge.layer, edge.input}},
        Prune{0.05},
        Refine{static_cast<int>(1 + random() % 9)},
        AddNode{1, random() % 2 == 0},
        AddLayer(),
        UpdateGrids(),
        Train{2},
        SnapAll()};
    return edits[random() % edits.size()];
}

/// Rows inside and outside the training range, with gaps and an unseen category.
Matrix awkwardRows()
{
    Matrix rows(6, 3);
    rows.values = {100, 0, 0.3, 5000, 1, -1.7, 12, 2, 1.9, 2e4, -1, 2.6, NAN, NAN, NAN, -5, 1, -3};
    return rows;
}

std::string mainOf(const std::string& statements)
{
    return "#include <stdio.h>\nint main(void) {" + statements + "}\n";
}

std::string callsTo(const Encoding& encoding, Language language)
{
    const bool c = language == Language::C;
    const auto rows = awkwardRows();
    const auto real = [&](double value) {
        return std::isnan(value) ? (c ? "NAN" : "None") : fmt::to_string(value);
    };
    std::string calls;
    for (int r = 0; r < rows.rows; ++r) {
        const double level = rows(r, 1);
        auto soil = std::isnan(level) ? R"("")"
                    : level < 0       ? R"("moon")"
                                      : jsonText(encoding.inputs[1].levels[std::lround(level)]);
        if (r == 1) {
            soil[1] ^= 'a' ^ 'A'; // letter case does not matter
        }
        const auto arguments = fmt::format("{}, {}, {}", real(rows(r, 0)), soil, real(rows(r, 2)));
        if (!c) {
            calls += fmt::format(
                "y = predict({})\nprint(*(y if isinstance(y, tuple) else [y]), sep='\\n')\n",
                arguments);
        } else if (encoding.targets.size() > 1) {
            calls += fmt::format(
                R"({{ double y[2]; predict({}, y); printf("%.17g\n%.17g\n", y[0], y[1]); }})",
                arguments);
        } else {
            calls += fmt::format(R"(printf("{}\n", predict({}));)",
                                 encoding.classifies() ? "%s" : "%.17g", arguments);
        }
    }
    return c ? mainOf(calls) : calls;
}

} // namespace

class CodeExportTest : public Suite {
    Q_OBJECT
    QStringList resultsOf(const Run& run, Language language, const std::string& calls)
    {
        const auto& encoding = run.facet<TablePredictor>().encoding();
        const auto source =
            exportCode(run.facet<KanModel>().network(), encoding, language, tableSpellings()) +
            calls;
        write(language == Language::C ? "model.c" : "model.py", source);
        const auto outcome = runProgram(
            path(""), "sh",
            {"-c", language == Language::C
                       ? "cc -Wall -Wno-trigraphs -Werror model.c -lm -o model && ./model"
                       : "python3 -X utf8 -W error model.py"});
        return outcome.status == 0 ? outcome.out.trimmed().split('\n') : QStringList{outcome.err};
    }

private slots:
    void exportedCodeReadsCellsAsPredictDoes()
    {
        const std::vector<std::string> levels{"East", "Zürich", "Aa",     "AA",
                                              "3",    "TRUE",   "Москва", "None"};
        const auto table =
            write("sites.csv", csvOf("site,x,y", 400, [&](int r, const Uniform& u) {
                      const double x = u();
                      return fmt::format("{},{},{}", levels[r % 8], x, r % 8 * 3 + x);
                  }));
        Run run(catalogue(), {"kan", dataAt(table), {{"hidden", "1"}}});
        run.apply(Train{10});
        const std::vector<std::string> cells{
            " East", "EAST \t", "east\u00a0", "Zu\u0308rich", "ZÜRICH", "Aa",   "AA",
            "aa",    "3.0",     " 03",        "True",         "МОСКВА", "none", "NA",
            " ? ",   "",        "West",       "Eas",          "Easter"};
        std::string rows = "site,x\n";
        std::string python;
        std::string c;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const double x = i % 4 == 3 ? -9999 : 0.25;
            rows += fmt::format("\"{}\",{}\n", cells[i], x);
            python += fmt::format("print(predict('{}', {}))\n", cells[i], x);
            c += fmt::format(R"(printf("%.17g\n", predict("{}", {}));)", cells[i], x);
        }
        rows += "3,0\nTRUE,0\n";
        python += "print(predict(3.0, 0))\nprint(predict(True, 0))\n";
        c += R"(printf("%.17g\n%.17g\n", predict("3", 0), predict("true", 0));)";
        const auto expected =
            asQString(predictFor(run.facet<TablePredictor>(), {write("new.csv", rows)}).csv)
                .trimmed()
                .split('\n')
                .mid(1);
        VERIFY_AT_MOST(std::abs(expected[4].section(',', 0, 0).toDouble() - 3.25), 0.05);
        for (const auto& found :
             {resultsOf(run, Language::Python, python), resultsOf(run, Language::C, mainOf(c))}) {
            QVERIFY2(found.size() == expected.size(), qPrintable(found.front()));
            for (int i = 0; i < found.size(); ++i) {
                VERIFY_AT_MOST(
                    std::abs(found[i].toDouble() - expected[i].section(',', 0, 0).toDouble()),
                    1e-9);
            }
        }
    }

    void exportedCodeEqualsPredictAfterAnyEdits()
    {
        const auto data = dataAt(write("plants.csv", plantsCsv()));
        for (int seed = 0; seed < 24; ++seed) {
            auto random = randomFor(seed, Stream::Edit);
            const auto pick = [&](std::vector<std::string> options) {
                return options[random() % options.size()];
            };
            Run run(catalogue(), {"kan",
                                  data,
                                  {{"inputs", "light (lux); soil; lambda"},
                                   {"target", pick({"height", "height", "height; mass", "size"})},
                                   {"hidden", pick({"2", "3,2"})},
                                   {"products", pick({"0", "2"})},
                                   {"order", pick({"1", "2", "3", "5"})},
                                   {"tails", pick({"zero", "linear"})},
                                   {"base", pick({"silu", "identity", "zero"})}}});
            run.apply(Train{4});
            for (int edit = 0; edit < seed % 8; ++edit) {
                succeeds([&] { run.apply(randomEdit(run, random)); });
            }
            const auto& model = run.facet<TablePredictor>();
            const auto& encoding = model.encoding();
            const auto expected =
                encoding.predictions(model.outputs(encoding.features(awkwardRows()))).values;
            for (const auto language : {Language::Python, Language::C}) {
                const auto found = resultsOf(run, language, callsTo(encoding, language));
                QVERIFY2(found.size() == std::ssize(expected), qPrintable(found.front()));
                for (int i = 0; i < found.size(); ++i) {
                    if (encoding.classifies()) {
                        QCOMPARE(found[i].toStdString(),
                                 encoding.targets[0].levels.at(std::lround(expected[i])));
                    } else {
                        VERIFY_AT_MOST(std::abs(found[i].toDouble() / expected[i] - 1), 1e-9);
                    }
                }
            }
        }
    }
};

VITRINE_TEST_MAIN(CodeExportTest)
#include "code_export_test.moc"
