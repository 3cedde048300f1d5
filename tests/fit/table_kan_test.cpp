#include "core/exports/formula_network.h"
#include "core/exports/simplified_network.h"
#include "core/formula/parser.h"
#include "core/kan/editor.h"
#include "core/table_kan/kan_trainer.h"
#include "core/table_kan/lbfgs.h"

#include <gtest/gtest.h>

using namespace vitrine;

namespace {

/// y = law(a, b) + an effect for each of a category's levels, if it has any.
Dataset datasetOf(int rows, double (*law)(double, double), double noise = 0, int levels = 0)
{
    auto random = randomFor(1, Stream::Data);
    std::vector<Column> columns{{"a", ColumnKind::Number, {}},
                                {"b", ColumnKind::Number, {}},
                                {"site", ColumnKind::Category, {}},
                                {"y", ColumnKind::Number, {}}};
    std::vector<double> effects(std::max(levels, 1));
    for (int level = 0; level < levels; ++level) {
        effects[level] = randomNormal(random);
        columns[2].labels.push_back(std::to_string(level));
    }
    Matrix values(rows, 4);
    for (int r = 0; r < rows; ++r) {
        values(r, 0) = randomUniform(random, -1, 1);
        values(r, 1) = randomUniform(random, -1, 1);
        values(r, 2) = r % effects.size();
        values(r, 3) = law(values(r, 0), values(r, 1)) + effects[r % effects.size()] +
                       noise * randomNormal(random);
    }
    const auto inputs = allIndices(levels > 0 ? 3 : 2);
    const auto codingOf = [&](int c) {
        columns[c].values = values.column(c);
        return ColumnCoding::of(columns[c], allIndices(rows), false);
    };
    Encoding encoding{{}, {codingOf(3)}};
    std::ranges::transform(inputs, std::back_inserter(encoding.inputs), codingOf);
    const Observations all(encoding, values.withColumns(inputs), values.withColumns(std::array{3}));
    return {encoding,
            {{Part::Train, all.first(8 * rows / 10)},
             {Part::Validation, all.withRows(allIndices(rows / 10, 8 * rows / 10))},
             {Part::Test, all.withRows(allIndices(rows / 10, 9 * rows / 10))}}};
}

double ripple(double a, double b)
{
    return std::sin(3 * a) + a * b;
}

double testR2(const Trainer& trainer)
{
    return trainer.scoresOn(trainer.data().all(Part::Test), "test").at("test_r2");
}

/// The loss and the penalties together.
double objectiveOf(const KanNetwork& network, const Dataset& data, const Penalties& penalties)
{
    const auto& rows = data.all(Part::Train);
    const InputReader reader(network, data.encoding(), InputReader::Levels::LookedUp);
    const Pass pass(network, reader.read(rows.inputs), penalties);
    return Loss().mean(pass.outputs(), rows) + pass.penalty();
}

/// Of a table with a category of four levels: with a product, symbolic edges, a removed edge, and
/// three levels that have no splines.
KanNetwork mixedNetwork()
{
    auto random = randomFor(2, Stream::Weights);
    auto network = randomNetwork({6, 3, 1}, 1, {}, {-2, 2}, random);
    auto& first = network.layers[0];
    std::fill(first.coef.row(2 * first.shape.bases()), first.coef.row(5 * first.shape.bases()), 0);
    first.fix(5, 1, {findFunction("sin"), 0.7, 0.2, -1.1, 0.3});
    first.remove(3, 0);
    network.layers[1].fix(1, 0, {findFunction("tanh"), 1.2, -0.1, 0.6, 0});
    return network;
}

const Penalties everyPenalty{0.01, 1.5, 2, 0.7, 0.4, 0.02, 3};

} // namespace

TEST(TableKan, LookingLevelsUpGivesWhatEvaluatingThemDoes)
{
    const auto data = datasetOf(100, ripple, 0, 4);
    const auto network = mixedNetwork();
    auto values = data.all(Part::Train).inputs;
    values(0, 2) = -1;
    values(1, 2) = values(2, 0) = NAN;
    const InputReader sparse(network, data.encoding(), InputReader::Levels::LookedUp);
    const InputReader dense(network, data.encoding(), InputReader::Levels::Evaluated);
    EXPECT_EQ(sparse.evaluated(), (std::vector{0, 1, 5}));
    const Pass pass(network, sparse.read(values), everyPenalty);
    EXPECT_LT(meanSquaredError(pass.outputs().values,
                               network.predict(data.encoding().features(values)).values),
              1e-28);
    EXPECT_NEAR(pass.penalty(), Pass(network, dense.read(values), everyPenalty).penalty(), 1e-14);
}

TEST(TableKan, GradientMatchesFiniteDifferences)
{
    const auto data = datasetOf(50, ripple, 0, 4);
    const auto& rows = data.all(Part::Train);
    auto network = mixedNetwork();
    const InputReader reader(network, data.encoding(), InputReader::Levels::LookedUp);
    auto gradient = zeroedLike(network);
    const Pass pass(network, reader.read(rows.inputs), everyPenalty);
    pass.backward(Loss().slopesOfMean(pass.outputs(), rows.targets, rows.weights), gradient);
    const auto numbers = trainedNumbers(network, {}, reader.evaluated());
    const auto slopes = trainedNumbers(gradient, {}, reader.evaluated());
    for (std::size_t run = 0; run < numbers.size(); ++run) {
        for (std::size_t i = 0; i < numbers[run].size(); ++i) {
            constexpr double nudge = 1e-7;
            numbers[run][i] += nudge;
            const double above = objectiveOf(network, data, everyPenalty);
            numbers[run][i] -= 2 * nudge;
            const double below = objectiveOf(network, data, everyPenalty);
            numbers[run][i] += nudge;
            ASSERT_NEAR(slopes[run][i], (above - below) / (2 * nudge), 1e-6) << run << ' ' << i;
        }
    }
}

TEST(TableKan, LbfgsFollowsRosenbrocksValley)
{
    const auto end = descendByLbfgs(
        [](const std::vector<double>& x, std::vector<double>& gradient) {
            const double off = x[1] - x[0] * x[0];
            gradient = {-400 * x[0] * off - 2 * (1 - x[0]), 200 * off};
            return 100 * off * off + (1 - x[0]) * (1 - x[0]);
        },
        {-1.2, 1}, 60);
    EXPECT_NEAR(end[0], 1, 1e-8);
    EXPECT_NEAR(end[1], 1, 1e-8);
}

TEST(TableKan, EveryOptimiserLowersTheSameObjective)
{
    const auto data = datasetOf(400, ripple, 0.02);
    TableKanOptions kan{.hidden = {{4}}, .intervals = 5};
    const Penalties penalties{.lambda = 0.003, .coefDiff = 0.5};
    for (const auto optimiser : {Optimiser::LeastSquares, Optimiser::Lbfgs, Optimiser::Adam}) {
        std::vector<double> objectives;
        for (const auto& used : {Penalties(), penalties}) {
            kan.training.penalties = used;
            KanTrainer trainer(data, {optimiser}, kan);
            trainer.train(trainer.defaultSteps());
            EXPECT_GT(testR2(trainer), 0.98);
            objectives.push_back(objectiveOf(trainer.network(), data, penalties));
        }
        EXPECT_LT(objectives[1], 0.9 * objectives[0]) << static_cast<int>(optimiser);
    }
}

TEST(TableKan, AnOptionThatOnlyAdamHasChoosesAdam)
{
    const auto data = datasetOf(100, ripple);
    EXPECT_EQ(KanTrainer(data, {}, {}).optimiser(), Optimiser::LeastSquares);
    EXPECT_EQ(KanTrainer(data, {.rate = 0.02}, {}).optimiser(), Optimiser::Adam);
    EXPECT_EQ(KanTrainer(data, {.batch = 16}, {}).optimiser(), Optimiser::Adam);
    EXPECT_EQ(KanTrainer(data, {.optimiser = Optimiser::Lbfgs, .rate = 1}, {}).optimiser(),
              Optimiser::Lbfgs);
}

TEST(TableKan, StepsAfterASwitchOfOptimiserInMidSearchAreKept)
{
    for (const auto next : {Optimiser::Adam, Optimiser::Lbfgs}) {
        KanTrainer trainer(datasetOf(1000, ripple, 0.1), {}, {});
        int step = 0;
        while (!trainer.state().average) {
            ASSERT_FALSE(trainer.step(step++, 1).converged);
        }
        const auto average = trainer.state().average.value();
        trainer.setOptions({next});
        trainer.step(step, 0.01);
        const auto stepped = trainer.network();
        trainer.finishStretch();
        EXPECT_EQ(stepped.widths(), average.widths());
        EXPECT_NE(stepped.layers[0].coef, average.layers[0].coef);
        EXPECT_EQ(trainer.network().layers[0].coef, stepped.layers[0].coef);
    }
}

TEST(TableKan, FoldsTrainForTheStepsThatTheyAreGiven)
{
    const auto data = datasetOf(140, ripple);
    const KanTrainer trainer(data, {}, {});
    EXPECT_LT(trainer.crossValidate({data}, 1).at("cross_validated_r2"), 0.95);
    EXPECT_GT(trainer.crossValidate({data}, 600).at("cross_validated_r2"), 0.999);
}

TEST(TableKan, LearnsAnEffectForEachOfThousandsOfLevels)
{
    KanTrainer trainer(datasetOf(30'000, [](double a, double) { return a; }, 0, 3000), {}, {});
    trainer.train(trainer.defaultSteps());
    EXPECT_GT(testR2(trainer), 0.99);
}

TEST(TableKan, PruningAndSnappingNeedOnlyArrays)
{
    KanTrainer trainer(datasetOf(500, [](double a, double) { return std::exp(a); }), {}, {});
    trainer.train(trainer.defaultSteps());
    for (const auto& edit : std::vector<KanEdit>{Prune(), SnapAll()}) {
        trainer.setNetwork(editNetwork(trainer, edit, {}).network);
    }
    EXPECT_EQ(trainer.network().sources, std::vector{0});
    EXPECT_GT(testR2(trainer), 1 - 1e-9);
}

TEST(TableKan, SimplifyingDropsATermThatTheRowsDoNotNeed)
{
    KanTrainer trainer(datasetOf(500, [](double a, double) { return std::exp(a); }), {}, {});
    Vocabulary names{{"a", "b"}};
    trainer.setNetwork(networkOf(parseFormula("exp(a) + 0.001*sin(3*b)", names), trainer));
    ASSERT_EQ(trainer.network().sources, (std::vector{0, 1}));
    trainer.setNetwork(simplifiedNetwork(trainer).network);
    EXPECT_EQ(trainer.network().sources, std::vector{0});
    EXPECT_GT(testR2(trainer), 1 - 1e-9);
}
