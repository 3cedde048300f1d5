#include "core/discovery/evidence.h"

#include "core/base/error.h"
#include "core/discovery/form_fit.h"
#include "core/features/losses.h"

namespace vitrine {
namespace {

constexpr int mostTrainingRows = 3000;
constexpr int mostHeldRows = 2000;
constexpr std::size_t mostInputs = 24;

constexpr double marginOverConstant = 4; ///< in nats

std::vector<double> ranksOf(const std::vector<double>& values)
{
    auto sorted = values;
    std::ranges::sort(sorted);
    std::vector<double> ranks(values.size());
    std::ranges::transform(values, ranks.begin(), [&](double v) {
        return std::ranges::lower_bound(sorted, v) - sorted.begin();
    });
    return ranks;
}

/// How much of the target's rank a column's bins explain, which also sees relations that turn.
double dependence(const std::vector<double>& column, const std::vector<double>& targetRanks)
{
    constexpr int bins = 8;
    std::array<double, bins> sums{};
    std::array<double, bins> counts{};
    const double centre = mean(targetRanks);
    for (std::size_t r = 0; const double rank : ranksOf(column)) {
        const auto bin = static_cast<int>(bins * rank / static_cast<double>(column.size()));
        sums[bin] += targetRanks[r++] - centre;
        ++counts[bin];
    }
    return std::transform_reduce(
        sums.begin(), sums.end(), counts.begin(), 0.0, std::plus(),
        [](double sum, double count) { return sum * sum / std::max(1.0, count); });
}

} // namespace

Evidence::Evidence(std::shared_ptr<const TableData> data)
    : m_data(std::move(data)), m_inputs(chooseInputs()),
      m_training(rowsOf(Part::Train, mostTrainingRows)), m_known(m_training),
      m_test(rowsOf(Part::Test, mostHeldRows)), m_units(m_training.x, m_training.y)
{
    const auto held = rowsOf(Part::Validation, mostHeldRows);
    m_known.x.appendRows(held.x);
    m_known.features.appendRows(held.features);
    m_known.y.insert(m_known.y.end(), held.y.begin(), held.y.end());
    m_known.weights.insert(m_known.weights.end(), held.weights.begin(), held.weights.end());
    m_units = Units(m_known.x, m_known.y);
    if (m_training.x.rows < 3) {
        throw Error("Only {} training rows are complete, which is too few to find a formula.",
                    m_training.x.rows);
    }
    m_notes.push_back(fmt::format("The constants come from {} complete rows.", m_training.x.rows));

    if (held.x.rows < 10) {
        m_notes.push_back(fmt::format(
            "The validation errors are rough, since they rest on {} of the rows.", held.x.rows));
    }
}

/// Leaves out the inputs with most gaps until enough rows are complete, and the least related ones
/// of a very wide table.
std::vector<int> Evidence::chooseInputs()
{
    const auto& encoding = m_data->encoding();
    if (encoding.classifies() || encoding.targets.size() > 1) {
        throw Error("A formula is found for one target, which must be a number.");
    }
    auto inputs = allIndices(static_cast<int>(encoding.inputs.size()));
    const std::span all(m_data->rows(Part::Train));
    const auto some = all.first(std::min<std::size_t>(all.size(), mostTrainingRows));
    if (inputs.size() > mostInputs) {
        const auto examples = m_data->examples(Part::Train, some);
        const auto ranks = ranksOf(examples.actual.values);
        std::vector<double> related(inputs.size());
        for (int f = 0; const int input : encoding.featureInputs()) {
            related[input] =
                std::max(related[input], dependence(examples.features.column(f++), ranks));
        }
        std::ranges::stable_sort(inputs, std::greater(), [&](int input) { return related[input]; });
        inputs.resize(mostInputs);
        std::ranges::sort(inputs);
        m_notes.push_back(
            fmt::format("The search uses the {} inputs most related to the target.", mostInputs));
    }
    const auto completeIn = [&](const std::vector<int>& chosen) {
        return m_data->completeRows(Part::Train, chosen).size();
    };
    while (inputs.size() > 1 && completeIn(inputs) < std::min<std::size_t>(1000, all.size() / 4)) {
        const auto gappiest =
            std::ranges::min_element(inputs, {}, [&](int input) { return completeIn({input}); });
        m_notes.push_back(encoding.inputs[*gappiest].name() +
                          " is left out of the search: too few rows have it.");
        inputs.erase(gappiest);
    }
    return inputs;
}

Evidence::Rows Evidence::rowsOf(Part part, int most)
{
    const auto& encoding = m_data->encoding();
    auto rows = m_data->completeRows(part, m_inputs);
    rows.resize(std::min<std::size_t>(rows.size(), most));
    const auto examples = m_data->examples(part, rows);
    // Numbers are taken as they were read, since scaling them and back would cost precision.
    const auto raw = CodedColumns(m_data->tableOf(part), encoding.inputs).values(rows);
    const auto axes = encoding.featureAxes();
    const auto owners = encoding.featureInputs();
    auto values = examples.features;
    m_features.clear();
    m_variables.clear();
    for (int f = 0; f < std::ssize(owners); ++f) {
        if (std::ranges::count(m_inputs, owners[f]) != 0) {
            m_features.push_back(f);
            m_variables.push_back(axes[f].name);
        }
        if (!encoding.inputs[owners[f]].isCategory()) {
            values.setColumn(f, raw.column(owners[f]));
        }
    }
    return {values.withColumns(m_features), examples.actual.values, examples.weights,
            examples.features};
}

double Evidence::freeCost(double loss) const
{
    return 2 + std::log(m_known.x.rows / (loss + exactLoss)) / 2;
}

bool Evidence::judge(Candidate& candidate,
                     const std::function<std::vector<double>(const Rows&)>& predict,
                     const std::function<double(double)>& formulaLength) const
{
    const auto predicted = predict(m_known);
    const Sample all(m_known.x, m_known.y, m_known.weights, m_known.x.rows, m_units, m_scale);
    std::vector<double> errors(all.rows);
    for (int r = 0; r < all.rows; ++r) {
        errors[r] = std::pow(
            all.weights[r] * m_scale.residual(predicted[r] / m_units.target, all.target[r]), 2);
    }
    const double loss = mean(errors) * all.rows / all.variation;
    const auto held =
        std::span(errors).subspan(m_training.x.rows < all.rows ? m_training.x.rows : 0);
    candidate.validationError = mean(held) * all.rows / all.variation;
    candidate.typicalError = median(errors) * all.rows / all.variation;
    // A search tries so many formulas that one of them fits a few rows of noise. So each part of a
    // formula uses up some of the rows, and any formula has to beat a constant by a margin.
    const double spareRows = std::max(1.0, all.rows - (candidate.complexity - 1) / 2.0);
    const double margin = candidate.expression.variables().empty() ? 0 : marginOverConstant;
    candidate.length =
        spareRows / 2 * std::log(loss + exactLoss) + formulaLength(freeCost(loss)) + margin;
    candidate.scores.clear();
    if (m_test.x.rows > 0) {
        Matrix guesses(m_test.x.rows, 1);
        auto actual = guesses;
        guesses.values = predict(m_test);
        actual.values = m_test.y;
        candidate.scores = scoresOf("test", m_data->encoding(), guesses, actual);
    }
    return std::isfinite(loss);
}

} // namespace vitrine
