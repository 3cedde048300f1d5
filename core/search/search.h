#pragma once

#include "core/base/stopwatch.h"
#include "core/search/curve_search.h"
#include "core/search/report.h"
#include "core/search/views.h"

#include <stop_token>

namespace vitrine {

/// The functions that the search can use, besides sums, products and powers.
const std::vector<Builtin>& searchableFunctions();
/// From their names. "none" allows no others, and no names allow all.
std::vector<Builtin> functionsNamed(const std::vector<std::string>& names);

struct SearchOptions {
    double seconds = 10;
    std::vector<Builtin> functions = searchableFunctions();
    int maxSize = 0; ///< of a formula, as Candidate::size counts; 0 for no cap
    std::uint64_t seed = 0;
};

/// A search for a short formula, a fraction of a second at a time. docs/discovery.md has the
/// method.
class Search {
public:
    /// `earlier` are the candidates of a search to continue, or the user's own formulas: see
    /// candidateOf(). Throws if the rows are too few.
    Search(SearchData data, SearchOptions options, const std::vector<Candidate>& earlier = {});
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    /// Returns whether there is more to do. The time limit counts only the time spent in here and
    /// in the constructor. A request to stop finishes the search.
    bool step(const std::stop_token& stop = {});
    /// Ends the search with the best so far.
    void finish();
    /// Lists and ranks a formula of the user's own, and goes on from it too.
    void add(Candidate typed);

    Findings findings() const;
    double progress() const { return m_seconds / m_options.seconds; }

    /// For a yardstick such as a spline model: how predictions for some rows would be scored.
    HeldOutScore score(std::span<const double> predicted, const Measurements& rows) const
    {
        return scoreOf(predicted, rows, m_ranking);
    }

private:
    void offer(std::vector<Finalist> finalists);
    void offerRefitted(Finalist finalist);
    int leastWaitForCurves() const;
    void searchCurves(const MustStop& mustStop);
    const Finalist* nextToExtend() const;
    void calibrate(const MustStop& mustStop);
    bool wantsCurves() const;
    bool areClimbsSpent() const;
    bool isSettled() const;

    Stopwatch m_sinceStart;
    SearchData m_data;
    SearchOptions m_options;
    Ranking m_ranking;
    int m_inputs; ///< that are numbers
    Shortlist m_shortlist;
    std::optional<Views> m_views;
    std::optional<CurveSearch> m_curves;
    std::set<std::string> m_extended;
    std::vector<Candidate> m_typed;

    int m_rounds = 0;
    int m_waitForCurves = 1; ///< grows while they bring nothing
    int m_nextRoundOfCurves = 0;
    int m_lastGain = 0; ///< the round in which the best description last got shorter
    bool m_leaderLeavesNoise = false;
    double m_judgedLength = NAN; ///< of the leader whose residuals were last looked at
    double m_seconds = 0;
    std::optional<Findings> m_final;
};

} // namespace vitrine
