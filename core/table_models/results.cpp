#include "core/table_models/results.h"

#include "core/base/random.h"
#include "core/numeric/linear_algebra.h"

#include "core/features/losses.h"

namespace vitrine {
namespace {

constexpr std::size_t sampledRows = 3000;

Matrix withOnes(const Matrix& features)
{
    Matrix design(features.rows, features.columns + 1, 1);
    for (int r = 0; r < features.rows; ++r) {
        std::copy_n(features.row(r), features.columns, design.row(r));
    }
    return design;
}

/// All of them, but for the rarest levels where there are thousands.
std::vector<int> commonestFeatures(const Matrix& features)
{
    constexpr int most = 1000;
    std::vector<int> zeros(features.columns);
    for (std::size_t i = 0; i < features.values.size(); ++i) {
        zeros[i % features.columns] += features.values[i] == 0 ? 1 : 0;
    }
    auto chosen = allIndices(features.columns);
    std::ranges::stable_sort(chosen, {}, [&](int f) { return zeros[f]; });
    chosen.resize(std::min(most, features.columns));
    return chosen;
}

Scores linearScores(const Encoding& encoding, const Examples& train, const Examples& test)
{
    auto targets = train.targets;
    if (encoding.classifies()) {
        targets = Matrix(targets.rows, static_cast<int>(encoding.outputAxes().size()));
        for (int r = 0; r < targets.rows; ++r) {
            targets(r, static_cast<int>(train.targets(r, 0))) = 1;
        }
    }
    const auto chosen = commonestFeatures(train.features);
    const auto weights = leastSquares(withOnes(train.features.withColumns(chosen)), targets);
    return scoresOf(
        "test", encoding,
        encoding.predictions(product(withOnes(test.features.withColumns(chosen)), weights)),
        test.actual);
}

std::vector<double> importanceOf(const TablePredictor& model, const Matrix& all)
{
    const auto owners = model.encoding().featureInputs();
    const int inputs = owners.back() + 1;
    const auto features =
        all.withRows(allIndices(std::min(all.rows, std::clamp(10'000 / inputs, 20, 500))));
    const auto usual = model.outputs(features);
    const auto others =
        features.withRows(shuffledIndices(features.rows, randomFor(0, Stream::Preview)));
    std::vector<double> shifts(inputs);
    for (int input = 0; input < inputs; ++input) {
        auto shuffled = features;
        for (int f = 0; f < features.columns; ++f) {
            if (owners[f] == input) {
                shuffled.setColumn(f, others.column(f));
            }
        }
        shifts[input] = std::sqrt(meanSquaredError(model.outputs(shuffled).values, usual.values));
    }
    const double total = std::reduce(shifts.begin(), shifts.end()) + 1e-300;
    std::ranges::for_each(shifts, [=](double& shift) { shift /= total; });
    return shifts;
}

} // namespace

TableResults resultsOf(const TablePredictor& model)
{
    const auto& encoding = model.encoding();
    const auto train = model.data().sample(Part::Train, sampledRows);
    const auto test = model.data().sample(Part::Test, sampledRows);
    const auto rowsOf = [&](const Examples& examples) {
        return TableResults::Rows{examples.actual,
                                  encoding.predictions(model.outputs(examples.features))};
    };
    TableResults results{encoding,
                         rowsOf(train),
                         rowsOf(test),
                         {},
                         linearScores(encoding, train, test),
                         importanceOf(model, train.features)};
    results.scores = scoresOf("test", encoding, results.test.predicted, results.test.actual);
    return results;
}

} // namespace vitrine
