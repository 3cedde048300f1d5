#include "core/table_kan/gradient_descent.h"

#include "core/base/compute.h"
#include "core/table_kan/lbfgs.h"

#include <Eigen/Core>

namespace vitrine {
namespace {

Eigen::Map<Eigen::ArrayXd> asArray(std::span<double> numbers)
{
    return {numbers.data(), std::ssize(numbers)};
}

std::vector<double> gathered(const std::vector<std::span<double>>& runs)
{
    std::vector<double> all;
    for (const auto numbers : runs) {
        all.insert(all.end(), numbers.begin(), numbers.end());
    }
    return all;
}

void scatter(std::span<const double> all, const std::vector<std::span<double>>& runs)
{
    for (const auto numbers : runs) {
        std::ranges::copy(all.first(numbers.size()), numbers.begin());
        all = all.subspan(numbers.size());
    }
}

} // namespace

GradientDescent::GradientDescent(const KanNetwork& network, const Encoding& encoding,
                                 const KanTraining& training)
    : m_training(training), m_reader(network, encoding,
                                     training.trainsBaseScales ? InputReader::Levels::LookedUpIfMany
                                                               : InputReader::Levels::Evaluated),
      m_gradient(zeroedLike(network))
{
}

std::vector<std::span<double>> GradientDescent::numbersOf(KanNetwork& network) const
{
    return trainedNumbers(network, m_training, m_reader.evaluated());
}

double GradientDescent::backpropagate(const Pass& pass, const Responses& rows, const Loss& loss,
                                      std::span<const double> weights)
{
    pass.backward(loss.slopesOfMean(pass.outputs(), rows.targets, weights), m_gradient);
    return loss.total(pass.outputs(), rows.targets, weights) /
           loss.totalOverMean(weights, pass.outputs().columns);
}

/// m ← β₁ m + (1 − β₁) g;  v ← β₂ v + (1 − β₂) g²;  w ← w − rate · m̂ / (√v̂ + ε)
TrainingStep GradientDescent::adamStep(KanNetwork& network, AdamMoments& moments,
                                       const Observations& batch, const Loss& loss, double rate)
{
    constexpr double epsilon = 1e-8;
    // The moments of a level that no batch has would decay into subnormal numbers, which are slow.
    constexpr double trace = 1e-100;
    const auto [beta1, beta2] = Trainer::adamDecay;
    const Pass pass(network, m_reader.read(batch.inputs), m_training.penalties);
    const double before = backpropagate(pass, batch, loss, loss.weightsAt(pass.outputs(), batch));

    const auto numbers = numbersOf(network);
    const auto gradient = numbersOf(m_gradient);
    const auto first = numbersOf(moments.first);
    const auto second = numbersOf(moments.second);
    auto paces = pass.paces();
    paces.insert(paces.begin(), numbers.size() - paces.size(), 1);
    ++moments.steps;
    const double size = rate / (1 - std::pow(beta1, moments.steps));
    const double gain = 1 / std::sqrt(1 - std::pow(beta2, moments.steps));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const auto g = asArray(gradient[i]);
        auto m = asArray(first[i]);
        auto v = asArray(second[i]);
        m = beta1 * m + (1 - beta1) * g + trace;
        v = beta2 * v + (1 - beta2) * g.square() + trace;
        asArray(numbers[i]) -= paces[i] * size * m / (gain * v.sqrt() + epsilon);
    }
    return {before};
}

TrainingStep GradientDescent::lbfgsStep(KanNetwork& network, const Observations& all,
                                        const Loss& loss)
{
    requireMemory(40.0 * all.rows() * m_reader.evaluated().size(), "L-BFGS on this table");
    const auto inputs = m_reader.read(all.inputs);
    const auto weights = loss.weightsAt(Pass(network, inputs).outputs(), all);
    const auto numbers = numbersOf(network);
    const auto start = gathered(numbers);
    const auto end = descendByLbfgs(
        [&](const std::vector<double>& x, std::vector<double>& gradient) {
            scatter(x, numbers);
            const Pass pass(network, inputs, m_training.penalties);
            const double mean = backpropagate(pass, all, loss, weights);
            gradient = gathered(numbersOf(m_gradient));
            return mean + pass.penalty();
        },
        start, Trainer::lbfgsIterations);
    scatter(end, numbers);
    return {loss.mean(Pass(network, inputs).outputs(), all), end == start};
}

} // namespace vitrine
