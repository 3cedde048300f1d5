#include "core/search/views.h"

#include <algorithm>
#include <numbers>

namespace vitrine {
namespace {

void append(std::vector<Finalist>& all, std::vector<Finalist> more)
{
    std::ranges::move(more, std::back_inserter(all));
}

} // namespace

Views::Views(const Ranking& ranking, std::vector<Builtin> functions, std::uint64_t seed)
    : m_ranking(ranking), m_functions(std::move(functions)), m_seed(seed)
{
    m_searches.emplace_back(m_ranking, m_functions, m_seed);
}

std::vector<Finalist> Views::starts()
{
    return m_searches.front().newFinalists([] { return false; });
}

std::vector<Finalist> Views::addOtherViews(const MustStop& mustStop)
{
    const auto& rows = m_ranking.data();
    std::vector<Finalist> found;
    const auto start = [&](double logBase, const std::vector<Difference>& differences) {
        auto& search =
            m_searches.emplace_back(m_ranking, m_functions, m_seed, logBase, differences);
        auto finalists = search.newFinalists(mustStop);
        const double shortest = std::ranges::min(finalists, {}, &Finalist::length).length;
        append(found, std::move(finalists));
        return shortest;
    };
    if (FormSearch::suitsLogarithm(rows) && std::ranges::count(m_functions, Builtin::Log) != 0) {
        // Only whole exponents tell the bases apart, and a product of powers shows them at once.
        const double natural = start(std::numbers::e, {});
        const bool isDecimal = start(10, {}) < natural - 5;
        m_searches.erase(std::prev(m_searches.end(), isDecimal ? 2 : 1));
    }
    if (const auto differences = likelyDifferences(rows); !differences.empty()) {
        start(0, differences);
    }
    return found;
}

/// The plain view gets the rounds that the others leave. Differences get every other one, and more
/// while they lead. Logarithms get three in four if they take the lead early, and otherwise one now
/// and then: a late or lasting lead is more often an approximation's.
FormSearch& Views::nextToClimb(int round, View leading)
{
    const bool changesSign = std::ranges::min(m_ranking.data().y) < 0;
    const auto hasTurn = [&](const FormSearch& search) {
        const bool leads = search.view() == leading;
        if (search.view() == View::Differences) {
            return leads ? round % 4 != 0 : round % (round < 24 ? 2 : 4) == 1;
        }
        const int period = changesSign || round < 12 ? 3 : leads ? 6 : 16;
        return leads && (changesSign || round < 16) ? round % 4 != 0 : round % period == 2;
    };
    return *std::find_if(m_searches.rbegin(), std::prev(m_searches.rend()), hasTurn);
}

std::vector<Finalist> Views::climb(int round, const Finalist& leader, const MustStop& mustStop)
{
    constexpr int roundsInPlainView = 2;
    auto found = round == roundsInPlainView && !isExact(leader.loss) ? addOtherViews(mustStop)
                                                                     : std::vector<Finalist>();
    const auto newcomer = std::ranges::min_element(found, {}, &Finalist::length);
    const bool isOvertaken = newcomer != found.end() && newcomer->length < leader.length;
    auto& search = nextToClimb(round, isOvertaken ? newcomer->view : leader.view);
    search.climb(mustStop);
    append(found, search.newFinalists(mustStop));
    return found;
}

std::vector<Finalist> Views::calibrate(const Finalist& leader, bool isRescaled, bool isStuck,
                                       const MustStop& mustStop)
{
    constexpr int laterRows = 400;
    std::vector<Finalist> found;
    for (auto& search : m_searches) {
        if (search.view() == View::Logarithm) {
            continue; // its errors have a scale of their own
        }
        const bool overfits = search.leadingLoss() < leader.loss && leader.loss > 1e-7;
        const bool needsRows = isStuck && (overfits || leader.loss > looseFit) &&
                               search.rows() < m_ranking.data().rows();
        if (const int rows = needsRows ? laterRows : search.rows();
            isRescaled || rows != search.rows()) {
            search.useRows(rows);
            append(found, search.newFinalists(mustStop));
        }
    }
    return found;
}

} // namespace vitrine
