#include "core/catalogue/presets.h"
#include "core/exports/model_formula.h"
#include "core/kan/network_jacobian.h"
#include "core/kan/picture.h"
#include "core/kan_model/commands.h"
#include "core/numeric/gram_kernel.h"
#include "core/numeric/linear_algebra.h"
#include "core/run/run.h"
#include "core/table_models/predictions.h"
#include "core/table_models/results.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

using namespace vitrine;

namespace {

Run trained(const RunSpec& spec)
{
    Run run(catalogue(), spec);
    run.apply(Train());
    return run;
}

std::string formulaIn(const Run& run, int digits = 0)
{
    return formulaOf(run.facet<KanModel>().network(), run.facet<TablePredictor>().encoding())
        .printed(Language::Text, digits);
}

double score(const Run& run, const char* key = "test_r2")
{
    return run.model().scores().at(key);
}

} // namespace

class TableModelTest : public Suite {
    Q_OBJECT
    RunSpec on(const std::string& csv, const SettingValues& settings = {},
               const char* preset = "kan")
    {
        return {preset, dataAt(write(fmt::format("table{}.csv", m_files++), csv)), settings};
    }

    int m_files = 0;

private slots:
    void trainPruneAndSnapGiveTheExactFormula()
    {
        for (int seed = 0; seed < 3; ++seed) {
            auto run = trained(formulaRun("exp(sin(pi*x) + y^2); unused = 0..1", {}, seed));
            run.apply(Prune());
            QCOMPARE(run.facet<KanModel>().network().widths(), (std::vector{2, 1, 1}));
            run.apply(SnapAll());
            QCOMPARE(formulaIn(run), "f = exp(y^2 + sin(pi*x))");
            VERIFY_CONTAINS(run.snapshot().history.back(), "800 complete rows: validation R²");
        }
    }

    void refiningKeepsTheFunctionAndThenGainsPrecision()
    {
        auto run = trained(formulaRun("exp(sin(pi*x) + y^2)", {{"hidden", "1"}, {"grid", "5"}}));
        const double coarse = score(run, "test_rmse");
        run.apply(Refine{50});
        VERIFY_AT_MOST(std::abs(score(run, "test_rmse") / coarse - 1), 0.05);
        run.apply(Train());
        VERIFY_AT_MOST(score(run, "test_rmse"), 6e-6);
    }

    void everyOptimiserLearnsAndResumesExactly_data()
    {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<QString>("optimiser");
        QTest::addColumn<int>("pause");
        QTest::newRow("lm") << "kan" << "auto" << 90;
        QTest::newRow("lbfgs") << "kan" << "lbfgs" << 3;
        QTest::newRow("adam") << "kan" << "adam" << 333;
        QTest::newRow("mlp") << "mlp" << "auto" << 333;
    }

    void everyOptimiserLearnsAndResumesExactly()
    {
        QFETCH(QString, preset);
        QFETCH(QString, optimiser);
        QFETCH(int, pause);
        auto spec = formulaRun("x*y + sin(2*z); rows = 400; noise = 0.1",
                               {{"optimiser", optimiser.toStdString()}});
        spec.preset = preset.toStdString();
        const auto whole = trained(spec);
        VERIFY_AT_MOST(0.95, score(whole));
        Run first(catalogue(), spec);
        first.apply(Plan());
        first.apply(Train{pause});
        QVERIFY(first.record().stretch.isUnderWay());
        first.save(path("half.vitrine"));
        Run second(catalogue(), path("half.vitrine"));
        second.apply(Train());
        QVERIFY(second.state().model.arrays == whole.state().model.arrays);
    }

    void jacobianMatchesFiniteDifferences()
    {
        auto random = randomFor(1, Stream::Data);
        auto network = randomNetwork({2, 3, 2}, 1, {}, {-1, 1}, random);
        network.layers[0].fix(0, 1, {findFunction("x*tanh(x)"), 0.7, 0.2, -1.1, 0.3});
        network.layers[1].remove(2, 0);
        Matrix x(3, 2);
        x.values = {0.1, -0.5, 0.8, 0.3, -1.3, 0.9};
        const FreeParameters free(network, true, true);
        Matrix jacobian(6, free.count());
        const auto outputs = free.linearise(network, x, jacobian);
        for (int p = 0; p < free.count(); ++p) {
            auto values = free.read(network);
            values[p] += 1e-7;
            auto nudged = network;
            free.write(values, nudged);
            for (int row = 0; row < 6; ++row) {
                VERIFY_AT_MOST(
                    std::abs((nudged.predict(x).values[row] - outputs.values[row]) / 1e-7 -
                             jacobian(row, p)),
                    1e-5);
            }
        }
    }

    void gramKernelMatchesItsTwin()
    {
        auto random = randomFor(1, Stream::Data);
        for (const int columns : {1, 9, 70}) {
            GramSum sum(columns);
            Matrix block(37, sum.blockWidth());
            std::ranges::generate(block.values, [&] { return std::normal_distribution()(random); });
            sum.add(block);
            VERIFY_AT_MOST(meanSquaredError(sum.result().values,
                                            gram(block.withColumns(allIndices(columns))).values),
                           1e-26);
        }
    }

    void degenerateColumnsAndRawScalesGiveFiniteGoodFits()
    {
        const auto csv = csvOf(
            "constant,flag,rare,tiny,again,epoch,skewed,y", 400, [](int r, const Uniform& uniform) {
                const double u = uniform();
                const double v = uniform();
                const double w = uniform();
                return fmt::format("5,{0},{1},{2},{2},{3},{4},{5}", r % 2, r % 90 == 0 ? 3 : 0,
                                   1e-6 * u, 1.7e9 + 1e4 * v, std::exp(9 * w),
                                   1e-5 * (u * u + v + w + r % 2));
            });
        for (const auto& settings :
             {SettingValues(),
              {{"inputs", "1;2;3;4;5;6;7"}, {"optimiser", "adam"}, {"grid_update_every", "10"}}}) {
            auto run = trained(on(csv, settings));
            VERIFY_AT_MOST(0.99, score(run));
            run.apply(UpdateGrids());
            run.apply(Prune());
            run.apply(Refine());
            run.apply(Prune());
            VERIFY_AT_MOST(0.99, score(run));
        }
    }

    void categoriesSeveralTargetsAndClassesWork()
    {
        const auto both =
            trained(on(plantsCsv(), {{"target", "height; mass"}, {"inputs", "2; soil; lambda"}}));
        const auto& model = both.facet<TablePredictor>();
        const auto csv =
            predictFor(
                model,
                {write("new.csv", "LAMBDA;extra;soil;light (lux)\n1,0;x;clay;100\n;x;moon;1e9\n")})
                .csv;
        const auto lines = asQString(csv).split('\n');
        QCOMPARE(lines[0],
                 "prediction_height,prediction_mass,outside_training_range,has_gaps,line");
        VERIFY_AT_MOST(std::abs(lines[1].section(',', 0, 0).toDouble() - (11 + std::log(100))),
                       0.1);
        VERIFY_AT_MOST(std::abs(lines[1].section(',', 1, 1).toDouble() - 2), 0.05);
        QVERIFY(lines[1].endsWith(",0,0,2") && lines[2].endsWith(",1,1,3"));
        VERIFY_CONTAINS(
            errorOf([&] { predictFor(model, {write("few.csv", "lambda,soil\n1,clay\n")}); }),
            "light (lux)");
        VERIFY_AT_MOST(
            0.9, score(trained(on(plantsCsv(), {{"inputs", "2; soil; lambda"}})), "test_accuracy"));
    }

    void gapsNeverBendAFormula()
    {
        auto run = trained(on(csvOf("x,z,y", 600, [](int r, const Uniform& uniform) {
            const double x = uniform();
            const double z = uniform();
            return fmt::format("{},{},{}", r % 3 == 0 ? "" : fmt::to_string(x), z,
                               3 * x + 0.001 * z * z + 7);
        })));
        run.apply(SnapAll());
        QCOMPARE(formulaIn(run, 6), "y = 3*x + 0.001*z^2 + 7");
        VERIFY_CONTAINS(run.snapshot().history.back(), "complete rows");
    }

    void groupThatLacksAnIdleInputIsLearned()
    {
        const auto csv = csvOf("g,x,z,y", 600, [](int r, const Uniform& uniform) {
            const double x = uniform();
            return fmt::format("{},{},{},{}", "ABC"[r % 3], x,
                               r % 3 == 2 ? "" : fmt::to_string(uniform()), 2 * x + 5 * (r % 3));
        });
        VERIFY_AT_MOST(0.999, score(trained(on(csv)), "test_r2"));
    }

    void replicatesStayOnOneSideUnlessTheyAreWholeLevels()
    {
        const auto sharedInputs = [this](int distinct) {
            const auto csv = csvOf("x,y", 300, [=](int r, const Uniform& uniform) {
                return fmt::format("{},{}", std::sqrt(r % distinct), uniform());
            });
            const Run run(catalogue(), on(csv));
            const auto& data = run.facet<TablePredictor>().data();
            return std::ranges::count_if(data.rows(Part::Test), [&](int test) {
                return std::ranges::any_of(data.rows(Part::Train), [=](int train) {
                    return train % distinct == test % distinct;
                });
            });
        };
        QCOMPARE(sharedInputs(60), 0);
        QCOMPARE(sharedInputs(6), 30);
    }

    void classesArePredictedWithTheirProbabilities()
    {
        const auto csv = csvOf("x,ill", 3000, [](int, const Uniform& uniform) {
            const double x = uniform();
            return fmt::format("{},{}", x, uniform() < x ? "yes" : "no");
        });
        const auto run = trained(on(csv));
        const auto predictions =
            predictFor(run.facet<TablePredictor>(), {write("new.csv", "x\n0.75\n")});
        const auto lines = asQString(predictions.csv).split('\n');
        const auto probabilityOf = [&](const QString& level) {
            const auto column = lines[0].split(',').indexOf("probability_" + level);
            return lines[1].split(',').value(column).toDouble();
        };
        VERIFY_AT_MOST(std::abs(probabilityOf("yes") - 0.75), 0.12);
        QCOMPARE(probabilityOf("yes") + probabilityOf("no"), 1.0);
    }

    void valuesOverDecadesGiveAPowerLaw()
    {
        auto run = trained(on(csvOf("d,p", 200, [](int, const Uniform& uniform) {
            const double d = std::pow(10, 5 * uniform() - 2);
            return fmt::format("{},{}", d, 7 * std::pow(d, 1.5));
        })));
        run.apply(SnapAll());
        QCOMPARE(formulaIn(run), "p = 7*d^(3/2)");
    }

    void drawnCurveOfAOneEdgeNetworkIsThePrediction()
    {
        const auto run =
            trained(formulaRun("y = 100 + 40*sin(t/300); t = 1000..3000", {{"hidden", ""}}));
        const auto detail = detailOf(run.facet<KanModel>(), {0, 0, 0});
        QCOMPARE(detail.from + detail.to, "ty");
        Matrix t(static_cast<int>(detail.x.size()), 1);
        t.values = detail.x;
        const auto& model = run.facet<TablePredictor>();
        const auto predicted =
            model.encoding().predictions(model.outputs(model.encoding().features(t)));
        VERIFY_AT_MOST(meanSquaredError(detail.curve, predicted.values), 1e-18);
    }

    void fineGridOnFewNoisyRowsStaysCalm()
    {
        const auto run = trained(
            formulaRun("y = 2*x; rows = 50; noise = 0.3", {{"grid", "40"}, {"hidden", ""}}));
        VERIFY_AT_MOST(0.8, score(run, "cross_validated_r2"));
        const auto far = whatIf(run.facet<TablePredictor>(), {3});
        VERIFY_AT_MOST(std::abs(asQString(far.lines[0]).section(' ', -1).toDouble() - 6), 3);
        QCOMPARE(far.outside, std::vector<std::string>{"x"});
    }

    void testRowsNeverSteer()
    {
        const auto weightsWith = [&](double testValue) {
            auto run = trained(on(csvOf("x,y", 200,
                                        [=](int r, const Uniform& uniform) {
                                            const double x = uniform();
                                            const double noise = uniform();
                                            return fmt::format("{},{}", x,
                                                               r < 180 ? std::exp(x) + 0.1 * noise
                                                                       : testValue);
                                        }),
                                  {{"split", "last"}}));
            run.apply(Prune());
            run.apply(SnapAll());
            return run.state().model.arrays;
        };
        QVERIFY(weightsWith(1) == weightsWith(-500));
    }

    void robustLossAndUncertaintiesResistBadRows()
    {
        const auto csv = csvOf("x,sigma,y", 300, [](int r, const Uniform& uniform) {
            const double x = uniform();
            return fmt::format("{},{},{}", x, r % 10 == 0 ? 100 : 0.1,
                               2 * x + 0.01 * uniform() + (r % 10 == 0 ? 30 : 0));
        });
        const auto errorWith = [&](SettingValues settings) {
            settings.insert({{"inputs", "x"}, {"log_scale", "false"}});
            const auto run = trained(on(csv, settings));
            return std::abs(asQString(whatIf(run.facet<TablePredictor>(), {0.5}).lines[0])
                                .section(' ', -1)
                                .toDouble() -
                            1);
        };
        VERIFY_AT_MOST(1, errorWith({}));
        VERIFY_AT_MOST(errorWith({{"robust", "true"}}), 0.05);
        VERIFY_AT_MOST(errorWith({{"uncertainty", "sigma"}}), 0.05);
    }

    void frozenPartsStayAndSparsityRemovesEdges()
    {
        for (const char* optimiser : {"lm", "adam"}) {
            Run run(catalogue(), formulaRun("x*y", {{"optimiser", optimiser},
                                                    {"hidden", "2"},
                                                    {"train_base_scale", "no"},
                                                    {"train_bias", "no"}}));
            const auto before = run.facet<KanModel>().network().layers[0];
            run.apply(Train{20});
            const auto after = run.facet<KanModel>().network().layers[0];
            QVERIFY(after.baseScale == before.baseScale && after.bias == before.bias &&
                    after.coef != before.coef);
        }
        auto sparse =
            trained(formulaRun("x^2 + y; noise = 0.05", {{"hidden", "5"}, {"lambda", "0.003"}}));
        sparse.apply(Prune{0.01});
        VERIFY_AT_MOST(sparse.facet<KanModel>().network().liveEdges(), 8);
    }

    void productNodesAndTypedFunctionsBecomeFormulas()
    {
        auto run = trained(formulaRun("z = x*exp(-x); x = 0..4", {{"hidden", ""}}));
        run.apply(FixEdge{{0, 0, 0}, "x*exp(-x)"});
        run.apply(Refit());
        QCOMPARE(formulaIn(run, 6), "z = x*exp(-x)");
        VERIFY_AT_MOST(0.99999,
                       score(trained(formulaRun("x*y", {{"hidden", "1"}, {"products", "1"}}))));
    }

    void anyFormulaBecomesANetworkThatComputesIt()
    {
        for (const std::string formula : {"x + x^2*y", "sin(x*y)/sqrt(1e-30*(y + 3)) - 2",
                                          "(y + 2)^x*cosh(x)", "log(1 + x^2)^1.37", "y", "4"}) {
            Run run(catalogue(), formulaRun(formula + " + 1e-13*(x + y)"));
            run.apply(UseFormula{formula});
            const auto rows = resultsOf(run.facet<TablePredictor>()).test;
            VERIFY_AT_MOST(meanSquaredError(rows.predicted.values, rows.actual.values),
                           1e-20 * std::pow(1 + std::ranges::max(rows.actual.values) -
                                                std::ranges::min(rows.actual.values),
                                            2));
        }
    }

    void resultsRankInputsBesideALinearModel()
    {
        const auto results =
            resultsOf(trained(formulaRun("x^2 + 0.1*y; z = 0..1")).facet<TablePredictor>());
        VERIFY_AT_MOST(results.linearScores.at("test_r2"), 0.2);
        VERIFY_AT_MOST(0.999, results.scores.at("test_r2"));
        QVERIFY(results.importance[0] > 3 * results.importance[1] &&
                results.importance[1] > 20 * results.importance[2]);
    }
};

VITRINE_TEST_MAIN(TableModelTest)
#include "table_model_test.moc"
