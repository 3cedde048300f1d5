#include "core/catalogue/presets.h"
#include "core/classifier/image_classifier.h"
#include "core/diffusion/generation.h"
#include "core/kan/kan_model.h"
#include "core/run/run.h"
#include "core/run/run_file.h"
#include "core/storage/safetensors.h"
#include "tests/support/every_preset.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <atomic>
#include <malloc.h>

using namespace vitrine;
namespace fs = std::filesystem;

namespace {

Arrays arraysIn(const Run& run)
{
    return run.state().model.arrays;
}

double heapBytes()
{
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Says to stop once it has been asked so many times.
MustStop stopAfterAsking(int times)
{
    return [asked = std::make_shared<std::atomic<int>>(), times] { return ++*asked > times; };
}

} // namespace

class RunTest : public Suite {
    Q_OBJECT
    RunSpec spec(const char* preset, const SettingValues& settings = {})
    {
        return {preset, writeShapes(path("shapes")), settings, 5};
    }

private slots:
    void everyClassifierLearns_data()
    {
        QTest::addColumn<QString>("preset");
        for (const char* name :
             {"conv-mlp", "conv-kan", "conv-kan-fixed-grid", "conv-kan-sparse", "kan", "mlp"}) {
            QTest::newRow(name) << name;
        }
    }

    void everyClassifierLearns()
    {
        QFETCH(QString, preset);
        Run run(catalogue(), spec(qPrintable(preset)));
        run.apply(Train{150});
        VERIFY_AT_MOST(0.95, run.record().scores.at("test_accuracy"));
        VERIFY_AT_MOST(0.95, run.record().scores.at("train_accuracy"));
    }

    void presetsHaveThePublishedSizes()
    {
        const DataSpec fashion{"fashion-mnist"};
        QCOMPARE(Run(catalogue(), {"conv-mlp", fashion}).model().parameterCount(),
                 208 + 3216 + 340 + 210);
        QCOMPARE(Run(catalogue(), {"conv-kan", fashion}).facet<KanModel>().network().widths(),
                 (std::vector{16, 20, 10}));
        QCOMPARE(Run(catalogue(), {"kan", fashion}).facet<KanModel>().network().widths(),
                 (std::vector{784, 32, 10}));
    }

    void strongPenaltyDoesNotCollapseTheModel()
    {
        Run run(catalogue(), RunSpec{"conv-kan", {"fashion-mnist"}, {{"lambda", "0.005"}}});
        run.apply(Train());
        VERIFY_AT_MOST(0.8, run.record().scores.at("test_accuracy"));
    }

    void eachPenaltyChangesTheResult()
    {
        const auto trained = [&](SettingValues settings) {
            settings.emplace("lambda", "0.01");
            Run run(catalogue(), spec("conv-kan", settings));
            run.apply(Train{5});
            return arraysIn(run);
        };
        const auto usual = trained({});
        for (const char* key :
             {"lambda", "lambda_l1", "lambda_entropy", "lambda_coef", "lambda_coefdiff"}) {
            QVERIFY2(trained({{key, "0.5"}}) != usual, key);
        }
        QVERIFY(trained({{"small_magnitude", "0.1"}, {"small_factor", "5"}}) != usual);
    }

    void gridsMoveOnlyWhenAskedTo()
    {
        for (const bool fixed : {true, false}) {
            Run run(catalogue(), spec(fixed ? "conv-kan-fixed-grid" : "conv-kan"));
            run.apply(Train{11});
            QCOMPARE(run.facet<KanModel>().network().layers[1].knots(0, 0) == -1, fixed);
        }
    }

    void resumedRunMatchesUninterruptedRun_data() { addRowForEveryPreset(); }

    void resumedRunMatchesUninterruptedRun()
    {
        QFETCH(int, preset);
        const auto wanted = smallRun(preset, path(""));
        Run whole(catalogue(), wanted);
        whole.apply(Train{24});
        Run first(catalogue(), wanted);
        first.apply(Plan{24});
        first.apply(Train{13});
        first.save(path("half.vitrine"));
        Run second(catalogue(), path("half.vitrine"));
        second.apply(Train());
        QCOMPARE(second.record().step, 24);
        QVERIFY(arraysIn(second) == arraysIn(whole));
    }

    void budgetInSecondsReplaysFromItsSteps()
    {
        Run timed(catalogue(), spec("conv-kan"));
        timed.apply(Plan{.seconds = 0.3});
        timed.apply(Train());
        Run replayed(catalogue(), timed.spec());
        for (const auto& command : timed.journal().commands.items()) {
            replayed.apply(command);
        }
        QCOMPARE(replayed.record().step, timed.record().step);
        QVERIFY(arraysIn(replayed) == arraysIn(timed));
    }

    void budgetInSecondsThatEndsOnItsFirstStepIsFinished()
    {
        Run timed(catalogue(), {"mlp", dataAt(write("plants.csv", plantsCsv()))});
        Run counted(catalogue(), timed.spec());
        timed.apply(Plan{.seconds = 1e-9});
        timed.apply(Train());
        counted.apply(Train{1});
        QCOMPARE(timed.record().step, 1);
        QVERIFY(timed.record().scores.contains("validation_loss"));
        QVERIFY(timed.record().scores == counted.record().scores);
        QVERIFY(arraysIn(timed) == arraysIn(counted));
    }

    void stepsThatAreGivenUpChangeNothing_data() { addRowForEveryPreset(); }

    void stepsThatAreGivenUpChangeNothing()
    {
        QFETCH(int, preset);
        Run whole(catalogue(), smallRun(preset, path("")));
        Run hindered(catalogue(), whole.spec());
        whole.apply(Train{4});
        hindered.apply(Plan{4});
        int givenUp = 0;
        for (int patience = 0; hindered.record().step < 4; patience = 3 * patience + 1) {
            const auto before = hindered.record().step;
            const auto error = errorOf([&] { hindered.step(stopAfterAsking(patience)); });
            QCOMPARE(error, hindered.record().step == before ? "Cancelled." : "");
            givenUp += error.isEmpty() ? 0 : 1;
        }
        QVERIFY(givenUp > 0 || whole.spec().preset.starts_with("align"));
        QVERIFY(arraysIn(hindered) == arraysIn(whole));
    }

    void crossValidationCanBeStoppedAndTakenUpAgain()
    {
        Run run(catalogue(),
                {"mlp", dataAt(write("plants.csv", plantsCsv(60))), {{"steps", "50"}}});
        run.apply(Plan{3});
        run.apply(Train{2});
        QCOMPARE(errorOf([&] { run.step(stopAfterAsking(100)); }), "Cancelled.");
        QCOMPARE(run.record().step, 2);
        QVERIFY(!run.step());
        QVERIFY(std::ranges::any_of(run.record().scores, [](const auto& score) {
            return score.first.starts_with("cross_validated");
        }));
    }

    void eachEditTakesTheSameMemoryAndAllStayInsideTheCap()
    {
        Run run(catalogue(), {"mlp", dataAt(write("plants.csv", plantsCsv())), {{"hidden", "2"}}});
        const auto growthOver = [&](int edits) {
            const double before = heapBytes();
            for (int i = 0; i < edits; ++i) {
                run.apply(ChangeSetting{"lr", i % 2 == 0 ? "0.01" : "0.02"});
            }
            return heapBytes() - before;
        };
        const double first = growthOver(1000);
        VERIFY_AT_MOST(growthOver(1000), 1.2 * first);
        // The journal and the marks are part of the run, and are never forgotten.
        constexpr int edits = 30'000;
        VERIFY_AT_MOST(growthOver(edits) + 2 * first, (512 << 20) + 600 * edits);
        run.undo();
        run.save(path("run.vitrine"));
        const Run opened(catalogue(), path("run.vitrine"));
        QCOMPARE(opened.journal().commands.items().size(), 1999U + edits);
        QCOMPARE(opened.record().marks.items().size(), 1999U + edits);
        QCOMPARE(opened.spec().settings.at("lr"), "0.01");
    }

    void watchingNeverChangesTheResult()
    {
        Run watched(catalogue(), spec("diffusion", {{"batch", "4"}}));
        Run alone(catalogue(), watched.spec());
        watched.apply(Plan{6});
        while (watched.step()) {
            const auto& generator = watched.facet<ImageGenerator>();
            generator.preview();
            generator.generate(generator.quickRequest(2))->advance();
        }
        alone.apply(Train{6});
        QVERIFY(arraysIn(watched) == arraysIn(alone));
    }

    void undoAndRedoMoveBetweenStretchesAndSettings()
    {
        Run run(catalogue(), spec("conv-kan"));
        const auto untrained = arraysIn(run);
        run.apply(Train{7});
        const auto trained = arraysIn(run);
        run.apply(ChangeSetting{"lr", "0.5"});
        QVERIFY(arraysIn(run) == trained);
        run.apply(ChangeSetting{"grid", "9"});
        QCOMPARE(run.record().step, 0);
        QCOMPARE(run.snapshot().history.size(), 4U);
        run.undo();
        run.undo();
        QVERIFY(arraysIn(run) == trained);
        QCOMPARE(run.spec().settings.at("grid"), "5");
        run.undo();
        QVERIFY(arraysIn(run) == untrained);
        VERIFY_CONTAINS(errorOf([&] { run.undo(); }), "nothing to undo");
        run.redo();
        QCOMPARE(run.record().step, 7);
    }

    void divergenceGoesBackToTheLastGoodState()
    {
        Run run(catalogue(), spec("diffusion", {{"batch", "4"}}));
        auto state = run.state();
        auto& weights = state.model.arrays.at("live.input.weight").bytes;
        std::ranges::fill(weights, '\x7e');
        writeRunFile(path("huge.vitrine"), state);
        Run huge(catalogue(), path("huge.vitrine"));
        VERIFY_CONTAINS(errorOf([&] { huge.apply(Train{50}); }), "lower learning rate");
        QCOMPARE(huge.record().step, 0);
        QVERIFY(arraysIn(huge) == state.model.arrays);
    }

    void finiteBlowUpGoesBackToo()
    {
        for (const auto& wanted :
             {spec("conv-mlp"),
              RunSpec{"mlp", dataAt(write("plants.csv", plantsCsv())), {{"target", "height"}}}}) {
            Run run(catalogue(), wanted);
            run.apply(Train{40});
            const auto trained = run.model().scores();
            run.apply(ChangeSetting{"lr", "1000"});
            VERIFY_CONTAINS(errorOf([&] { run.apply(Train{200}); }), "diverged");
            QCOMPARE(run.record().step, 40);
            QVERIFY(run.model().scores() == trained);
        }
    }

    void guardBearsOutliersAndAPoorStart()
    {
        const auto diverges = [](const std::vector<double>& losses) {
            DivergenceGuard guard;
            return std::ranges::any_of(losses, [&](double loss) {
                guard.add(loss);
                return guard.hasDiverged();
            });
        };
        QVERIFY(!diverges({1, 0.1, 5e4, 0.1, 5e4, 5e4, 0.1}));
        QVERIFY(!diverges({1e-20, 1, 2, 3, 2, 1, 2}));
        QVERIFY(!diverges({1e12, 1e11, 1e10, 1e9, 1e8, 1e7}));
        QVERIFY(diverges({1, 0.1, 500, 500, 500, 500, 500}));
        QVERIFY(diverges({1e30, 0.5, 1e30}));
        QVERIFY(diverges({1, NAN}));
    }

    void badSettingsAreExplained()
    {
        VERIFY_CONTAINS(errorOf([&] { Run(catalogue(), spec("conv-kam")); }), "conv-kan-sparse");
        VERIFY_CONTAINS(errorOf([&] { Run(catalogue(), spec("conv-kan", {{"lamda", "1"}})); }),
                        "lambda");
        VERIFY_CONTAINS(errorOf([&] { Run(catalogue(), spec("conv-kan", {{"grid", "2.5"}})); }),
                        "whole numbers from 1");
        VERIFY_CONTAINS(errorOf([&] { Run(catalogue(), spec("conv-kan", {{"lr", "nan"}})); }),
                        "not \"nan\"");
        VERIFY_CONTAINS(errorOf([&] {
                            Run(catalogue(),
                                spec("kan", {{"hidden", "4096,4096"}, {"grid", "1000"}}));
                        }),
                        "GB of memory");
        VERIFY_CONTAINS(
            errorOf([&] { Run(catalogue(), {"conv-mlp", writeShapes(path("tiny"), 1, 12)}); }),
            "at least 23");
    }

    void runPredictsWithoutItsDataAndNoticesChangedData()
    {
        Run run(catalogue(), spec("conv-kan"));
        run.apply(Train{5});
        run.save(path("run.vitrine"));
        const auto images = makeShapes(6, 9);
        fs::rename(path("shapes"), path("moved"));
        Run reopened(catalogue(), path("run.vitrine"));
        QVERIFY(reopened.facet<ImageClassifier>().probabilities(images) ==
                run.facet<ImageClassifier>().probabilities(images));
        VERIFY_CONTAINS(errorOf([&] { reopened.step(); }), "does not exist");
        writeShapes(path("shapes"), 2);
        VERIFY_CONTAINS(errorOf([&] { reopened.step(); }), "not the ones");
        Run found(catalogue(), path("run.vitrine"), Device::Cpu, path("moved"));
        found.step();
        QCOMPARE(found.record().step, 6);
    }

    void damagedRunFilesAreRefusedWithTheCause()
    {
        Run(catalogue(), spec("conv-mlp")).save(path("run.vitrine"));
        const auto good = readFile(path("run.vitrine"));
        const auto errorFor = [&](const std::string& bytes) {
            return errorOf([&] { Run{catalogue(), write("bad.vitrine", bytes)}; });
        };
        VERIFY_CONTAINS(errorFor(""), "empty");
        VERIFY_CONTAINS(errorFor(good.substr(0, 100)), "truncated");
        VERIFY_CONTAINS(errorFor(good.substr(0, good.size() - 1)), "truncated");
        VERIFY_CONTAINS(errorFor(encodeSafetensors({})), "not a Vitrine run");
        auto newer = good;
        ++newer[newer.find(R"("format_version":)") + 18];
        VERIFY_CONTAINS(errorFor(newer), "newer");
        auto random = randomFor(1, Stream::Data);
        for (int trial = 0; trial < 200; ++trial) {
            auto flipped = good;
            flipped[random() % (trial % 2 == 0 ? 2000 : good.size())] ^=
                static_cast<char>(1 << random() % 8);
            VERIFY_CONTAINS(errorFor(flipped), "bad.vitrine");
        }
    }

    void savingNeverReplacesTheRunsData()
    {
        const Run run(catalogue(), spec("conv-mlp"));
        VERIFY_CONTAINS(errorOf([&] { run.save(path("shapes/train-labels-idx1-ubyte")); }),
                        "part of the data being read");
        VERIFY_CONTAINS(errorOf([&] { run.save(path("nowhere/run.vitrine")); }), "No such file");

        VERIFY_CONTAINS(errorOf([&] { run.save(write("other.csv", "a,b")); }), "is not a run");
        QCOMPARE(readFile(path("other.csv")), "a,b");
    }

    void metricHistoryIsBoundedAndKeepsItsMean()
    {
        Series series;
        for (int step = 1; step <= 100'000; ++step) {
            series.add(step, 2 * step);
        }
        VERIFY_AT_MOST(series.points().size(), Series::capacity);
        QCOMPARE(series.points()[500].value, 2 * series.points()[500].step);
        VERIFY_AT_MOST(99'900, series.points().back().step);
    }
};

VITRINE_TEST_MAIN(RunTest)
#include "run_test.moc"
