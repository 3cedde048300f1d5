#include "core/catalogue/presets.h"
#include "core/formula/notation.h"
#include "core/kan/grid.h"
#include "core/kan/picture.h"
#include "core/kan/pruning.h"
#include "core/kan/reshaping.h"
#include "core/kan/symbolic_training.h"
#include "core/kan_model/commands.h"
#include "core/numeric/linear_algebra.h"
#include "core/run/run.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

using namespace vitrine;

namespace {

Matrix randomRows(int rows, int columns, Random& random)
{
    Matrix matrix(rows, columns);
    std::ranges::generate(matrix.values,
                          [&] { return std::uniform_real_distribution(-0.9, 0.9)(random); });
    return matrix;
}

double largestGap(const Matrix& a, const Matrix& b)
{
    double gap = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        gap = std::isfinite(a.values[i] + b.values[i])
                  ? std::max(gap, std::abs(a.values[i] - b.values[i]))
                  : INFINITY;
    }
    return gap;
}

Matrix outputsOf(const Run& run)
{
    const auto& model = run.facet<KanModel>();
    return model.network().predict(model.probe());
}

} // namespace

class KanEditTest : public Suite {
    Q_OBJECT
    Run trainedRun()
    {
        Run run(catalogue(), {"conv-kan-sparse", writeShapes(path("shapes"))});
        run.apply(Train{120});
        return run;
    }

    Random m_random = randomFor(4, Stream::Data);

private slots:
    void scriptsSpellThePrunedPartsAsWords()
    {
        const auto script = Json::parse(R"({"do": "prune", "parts": "inputs", "threshold": 0.5})");
        QCOMPARE(Command(Prune{0.5, PrunedParts::Inputs}).json().dump(), script.dump());
        QCOMPARE(Command::fromJson(script).as<Prune>().value().parts, PrunedParts::Inputs);
        const auto misspelt = Command::fromJson({{"do", "prune"}, {"parts", "node"}});
        QCOMPARE(errorOf([&] { misspelt.as<Prune>(); }),
                 R"("node" is not one of edges, nodes, inputs.)");
    }

    void eachLibraryFunctionIsRecoveredFromItsCurve()
    {
        const auto x = evenlySpaced({2, 5}, 300);
        for (const auto& function : functionLibrary()) {
            const bool narrow = function->domain.high <= 1 || function->name == "tan";
            const bool positive =
                function->domain.low >= 0 || function->poles == Function::Poles::AtZero;
            const SymbolicCurve truth{function, narrow ? 0.5 : 1.3,
                                      narrow     ? -1.65
                                      : positive ? -2.1
                                                 : -4.2,
                                      -0.7, 3};
            std::vector<double> y(x.size());
            std::ranges::transform(x, y.begin(), truth);
            const auto fits = CurveFitter(x, y).rank(functionLibrary());
            const auto own =
                std::ranges::find(fits, function, [](auto& fit) { return fit.curve.function; });
            QVERIFY2(own->r2 > (function->name == "sgn" ? 0.9 : 0.99999), function->name.c_str());
            QVERIFY2(fits.front().r2 >= own->r2 - 2e-6, function->name.c_str());
        }
    }

    void straightLineSnapsToTheSimplestFunction()
    {
        const auto x = evenlySpaced({-1, 1}, 50);
        const auto fits = CurveFitter(x, evenlySpaced({3, 7}, 50)).rank(functionLibrary());
        QCOMPARE(fits.front().curve.function->name, "x");
        QCOMPARE(
            printed(preferringSimple(fits).front().curve.of(variable(0)), Language::Text, {"t"}, 3),
            "2*t + 5");
    }

    void gridUpdateSurvivesDegenerateInputs()
    {
        auto network = randomNetwork({5, 3, 1}, 0, {}, {-1, 1}, m_random);
        auto x = randomRows(64, 5, m_random);
        for (int r = 0; r < x.rows; ++r) {
            x(r, 0) = 0.5;
            x(r, 1) = r % 2;
            x(r, 2) = r == 0 ? 0.8 : 0;
            x(r, 3) = x(r, 4);
        }
        const auto before = network.predict(x);
        for (const double evenness : {1.0, 0.0, 0.5}) {
            placeGrids(network, x, {0, evenness});
            VERIFY_AT_MOST(largestGap(network.predict(x), before), 0.02);
            VERIFY_AT_MOST(std::ranges::max(network.layers[0].coef.values), 1);
        }
    }

    void refiningAndGrowingKeepTheFunction()
    {
        auto network = randomNetwork({3, 4, 2}, 1, {}, {-1, 1}, m_random);
        const auto x = randomRows(500, 3, m_random);
        const auto before = network.predict(x);
        addNode(network, 1, 2, x, m_random);
        addLayer(network, x);
        QCOMPARE(network.widths(), (std::vector{3, 5, 2, 2}));
        VERIFY_AT_MOST(largestGap(network.predict(x), before), 1e-10);
        placeGrids(network, x, {40});
        QCOMPARE(network.layers[0].shape.intervals, 40);
        VERIFY_AT_MOST(largestGap(network.predict(x), before), 1e-4);
    }

    void flatEdgeIsUnimportantAndItsMeanMovesIntoTheBias()
    {
        auto network = randomNetwork({2, 1}, 0, {}, {-1, 1}, m_random);
        const auto x = randomRows(200, 2, m_random);
        fitSpline(network.layers[0], 1, 0, x.column(1), [](double) { return 100; });
        const Importance importance(network, x);
        const auto pruned =
            compacted(silenced(network, importance, weakEdges(network, importance, 0.01)));
        QCOMPARE(pruned.sources, std::vector{0});
        VERIFY_AT_MOST(largestGap(pruned.predict(x), network.predict(x)), 1e-9);
    }

    void compactingNeverChangesTheFunction()
    {
        for (int trial = 0; trial < 40; ++trial) {
            const auto network = randomNetwork({4, 4, 3, 2}, trial % 3, {}, {-1, 1}, m_random);
            const auto x = randomRows(50, 4, m_random);
            const Importance importance(network, x);
            const auto quiet =
                silenced(network, importance, weakEdges(network, importance, 0.03 * trial));
            VERIFY_AT_MOST(largestGap(compacted(quiet).predict(x), quiet.predict(x)), 1e-12);
        }
    }

    void hugeThresholdLeavesTheNetworkConnected()
    {
        auto run = trainedRun();
        run.apply(Prune{1e9});
        const auto picture = pictureOf(run.facet<KanModel>());
        VERIFY_AT_MOST(picture.liveEdges, 6);
        const auto outputs = outputsOf(run);
        for (int c = 0; c < outputs.columns; ++c) {
            QVERIFY(deviation(outputs.column(c)) > 0);
        }
        const auto last = std::ranges::find_if(
            picture.edges, [](auto& e) { return e.id.layer == 1 && e.kind == EdgeKind::Spline; });
        VERIFY_CONTAINS(errorOf([&] { run.apply(RemoveEdge{last->id}); }), "cut an output off");
        run.apply(Refine());
        run.apply(Prune{1e9});
        run.apply(Train{10});
    }

    void previewSaysWhatPruningThenDoes()
    {
        auto run = trainedRun();
        const auto preview = previewPrune(run.facet<KanModel>(), 0.05);
        QVERIFY(preview.edgesAfter < preview.edgesBefore);
        QCOMPARE(std::ranges::count(preview.going, true), preview.edgesBefore - preview.edgesAfter);
        run.apply(Prune{0.05});
        const auto& model = run.facet<KanModel>();
        QCOMPARE(model.network().liveEdges(), preview.edgesAfter);
        QCOMPARE(model.validator()(model.network()).value, preview.after.value);
    }

    void everyEditIsUndoneExactlyAndSurvivesSaving()
    {
        auto run = trainedRun();
        for (const Command& edit : std::vector<Command>{
                 RemoveEdge{{0, 2, 3}}, RemoveNode{{1, 4}}, RemoveNode{{0, 0}},
                 FixEdge{{1, 1, 1}, "log"}, UnfixEdge{{1, 1, 1}}, Refine{8}, AddNode{1, true},
                 AddLayer(), UpdateGrids(), Prune{0.02, PrunedParts::Nodes}, Prune(), SnapAll()}) {
            const auto before = run.state().model.arrays;
            run.apply(edit);
            const auto after = outputsOf(run);
            run.undo();
            QVERIFY2(run.state().model.arrays == before, edit.verb().c_str());
            run.redo();
            run.save(path("edited.vitrine"));
            QVERIFY2(outputsOf(Run(catalogue(), path("edited.vitrine"))) == after,
                     edit.verb().c_str());
        }
    }

    void trainingGoesOnAfterFixingFunctionsWithLimitedDomains()
    {
        auto run = trainedRun();
        int input = 0;
        for (const char* name : {"log", "sqrt", "1/x", "exp"}) {
            run.apply(FixEdge{{0, input++, 0}, name});
        }
        const auto fixed = run.facet<KanModel>().network().layers[0].symbolic.at({0, 0});
        run.apply(Train{60});
        QVERIFY(run.facet<KanModel>().network().layers[0].symbolic.at({0, 0}).c != fixed.c);
        VERIFY_AT_MOST(0.9, run.record().scores.at("test_accuracy"));
    }

    void trainingAfterASnapIsSteady()
    {
        Run run(catalogue(), RunSpec{"conv-kan-sparse", {"fashion-mnist"}});
        run.apply(Train());
        run.apply(Prune{0.4467});
        run.apply(Train{1000});
        const double withSplines = run.record().scores.at("test_accuracy");
        const int place = run.snapshot().historyPlace;
        for (const auto& snap : {SnapAll(), SnapAll{{"1/x", "1/x^3", "exp", "log", "tan"}}}) {
            run.goTo(place);
            run.apply(snap);
            run.apply(Plan{1000});
            while (run.step()) {
                VERIFY_AT_MOST(run.record().scores.at("loss"), 10);
            }
            VERIFY_AT_MOST(withSplines - 0.03, run.record().scores.at("test_accuracy"));
        }
    }

    void curveIsMovedClearOfAPoleThatItsInputsHaveReached()
    {
        const auto x = evenlySpaced({0, 1}, 128);
        const SymbolicCurve distant{findFunction("1/x"), 1, 2};
        QCOMPARE(calmed(distant, x).b, 2);
        const auto moved = calmed({findFunction("1/x"), 1, -0.01}, x);
        QVERIFY(moved.covers({-0.49, 1.49}));
        QVERIFY(moved(0.1) > moved(0.9));
    }

    void everyEditCanBeStoppedAndThenChangesNothing()
    {
        auto run = trainedRun();
        const auto before = run.state().model.arrays;
        std::stop_source stop;
        stop.request_stop();
        for (const Command& edit : std::vector<Command>{SnapAll(), Prune(), Prune{0.1}, Refine()}) {
            QCOMPARE(errorOf([&] { run.apply(edit, {{}, stop.get_token()}); }), "Cancelled.");
        }
        QVERIFY(run.state().model.arrays == before);
    }

    void largeSystemsAreSolvedInPanelsThatCanBeInterrupted()
    {
        const auto a = gram(randomRows(1200, 900, m_random));
        const auto x = randomRows(900, 70, m_random);
        const auto b = product(a, x);
        VERIFY_AT_MOST(largestGap(solvePositive(a, b).value_or(Matrix(900, 70)), x), 1e-9);
        const MustStop later = [asked = 0]() mutable { return ++asked > 5; };
        const Interruptible scope(later);
        QCOMPARE(errorOf([&] { solvePositive(a, b); }), "Cancelled.");
    }

    void failedEditLeavesTheModelAsItWas()
    {
        auto run = trainedRun();
        const auto before = run.state().model.arrays;
        VERIFY_CONTAINS(errorOf([&] { run.apply(RemoveEdge{{0, 99, 0}}); }), "no edge");
        VERIFY_CONTAINS(errorOf([&] { run.apply(FixEdge{{0, 0, 0}, "sine"}); }),
                        "no function \"sine\"");
        VERIFY_CONTAINS(
            errorOf([&] { run.apply(Command::fromJson({{"do", "prune"}, {"treshold", 1}})); }),
            "treshold");
        VERIFY_CONTAINS(
            errorOf([&] { run.apply(Command::fromJson({{"do", "refine"}, {"grid", "x"}})); }),
            "whole number");
        QVERIFY(run.state().model.arrays == before);
        QCOMPARE(run.snapshot().history.size(), 2U);
    }

    void edgePartsAddUpToItsCurve()
    {
        const auto run = trainedRun();
        const auto detail = detailOf(run.facet<KanModel>(), {1, 3, 2});
        for (std::size_t p = 0; p < detail.x.size(); ++p) {
            double sum = detail.basePart[p];
            for (const auto& basis : detail.basisFunctions) {
                sum += basis[p];
            }
            VERIFY_AT_MOST(std::abs(sum - detail.curve[p]), 1e-12);
        }
        QCOMPARE(std::reduce(detail.binCounts.begin(), detail.binCounts.end()), 540);
        QVERIFY(std::ranges::is_sorted(detail.fits,
                                       [](auto& a, auto& b) { return a.r2 > b.r2 + 2e-6; }));
    }
};

VITRINE_TEST_MAIN(KanEditTest)
#include "kan_edit_test.moc"
