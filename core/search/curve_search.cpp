#include "core/search/curve_search.h"

#include "core/base/compute.h"
#include "core/curves/multi_start.h"
#include "core/search/curve_proposals.h"
#include "core/search/residuals.h"
#include "core/search/simplifying.h"

namespace vitrine {
namespace {

constexpr int rowsForOneInput = 500;
constexpr int rowsForSeveral = 200;
constexpr std::size_t fitsAtOnce = 100;
constexpr std::size_t simplifiedOfEach = 8;

Effort effortFor(const Formula& formula)
{
    // About one of a curve's new constants is linear.
    const auto open =
        std::ranges::count_if(formula.values(), [](double v) { return std::isnan(v); });
    return open <= 2 ? Effort{12, 2} : open == 3 ? Effort{40, 4} : Effort{80, 8};
}

} // namespace

CurveSearch::CurveSearch(const Ranking& ranking, std::vector<Builtin> functions, std::uint64_t seed)
    : m_ranking(ranking), m_functions(std::move(functions)), m_seed(seed),
      m_sample(ranking.data().sampled(
          ranking.data().numericVariables().size() == 1 ? rowsForOneInput : rowsForSeveral))
{
    auto proposals = catalogueProposals(m_sample, m_functions);
    const auto landmarks =
        proposals.empty() ? nullptr : std::make_shared<const Landmarks>(m_sample, m_sample.y);
    for (auto& proposal : proposals) {
        m_queue.push_back({std::move(proposal), landmarks});
    }
}

/// In a wide table, those that the residuals depend on most.
std::vector<int> CurveSearch::inputsToTry(std::span<const double> residuals) const
{
    constexpr std::size_t most = 3;
    auto inputs = m_sample.numericVariables();
    std::vector<double> dependences(m_sample.x.columns);
    for (const int input : inputs) {
        dependences[input] = dependence(m_sample.x.column(input), residuals);
    }
    std::ranges::stable_sort(inputs, std::greater(), [&](int input) { return dependences[input]; });
    inputs.resize(std::min(inputs.size(), most));
    return inputs;
}

bool CurveSearch::hasRoom() const
{
    return m_fitted > 0 ? m_queue.size() < fitsAtOnce / 2 : m_queue.empty();
}

void CurveSearch::extend(const Finalist& base)
{
    const auto residuals =
        m_ranking.residuals(m_sample, evaluate(base.formula.expression(), m_sample.x));
    const auto landmarks = std::make_shared<const Landmarks>(m_sample, residuals);
    for (auto& proposal : extensionsOf(base, m_sample, inputsToTry(residuals), m_functions)) {
        m_queue.push_back({std::move(proposal), landmarks});
    }
}

Finalist CurveSearch::fitted(const Proposal& proposal, std::uint64_t index) const
{
    constexpr int spareRows = 3;
    auto finalist = proposal.finalist;
    auto& formula = finalist.formula;
    if (std::ssize(formula.freeConstants()) > std::max(2, m_sample.rows() - spareRows)) {
        return {};
    }
    auto random = randomFor(m_seed, Stream::Weights, index);
    const auto weighting = m_ranking.weighting();
    const auto best = bestOfManyStarts(formula, m_sample, weighting.weights(m_sample, m_sample.y),
                                       *proposal.landmarks, effortFor(formula), random);
    if (!std::isfinite(best.cost)) {
        return {};
    }
    formula.setValues(best.values);
    if (weighting.dependsOnTheFit() || m_sample.rows() < m_ranking.data().rows()) {
        formula = refitted(std::move(formula), m_sample, weighting, 1e-2);
    }
    return m_ranking.ranked(std::move(finalist));
}

std::vector<Finalist> CurveSearch::fitSome(double lengthToBeat,
                                           const std::function<bool()>& mustStop)
{
    std::vector<Finalist> found(std::min(m_queue.size(), fitsAtOnce));
    parallelEach(static_cast<int>(found.size()), [&](int i) {
        if (!mustStop()) {
            found[i] = fitted(m_queue[i], m_fitted + i);
        }
    });
    m_queue.erase(m_queue.begin(), m_queue.begin() + std::ssize(found));
    m_fitted += found.size();

    std::ranges::stable_sort(found, {}, &Finalist::length);
    std::erase_if(found, [](const Finalist& finalist) { return std::isinf(finalist.length); });

    const double best = std::min(lengthToBeat, found.empty() ? 0 : found.front().length);
    const double withinReach = 30 + m_ranking.data().rows() / 20.0;
    parallelEach(static_cast<int>(std::min(found.size(), simplifiedOfEach)), [&](int i) {
        auto& finalist = found[i];
        if (finalist.length < best + withinReach + 4.0 * std::ssize(finalist.formula.constants) &&
            !mustStop()) {
            finalist.formula =
                refitted(finalist.formula, m_ranking.data(), m_ranking.weighting(), 1e-5);
            finalist = withoutNeedlessParts(m_ranking.ranked(finalist), m_ranking);
        }
    });
    return found;
}

} // namespace vitrine
