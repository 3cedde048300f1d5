#pragma once

#include "core/base/stopwatch.h"
#include "core/discovery/explorer.h"
#include "core/discovery/finishing.h"
#include "core/run/run.h"

#include <set>

namespace vitrine {

struct DiscoveryRequest {
    RunSpec spec; ///< of the table's KAN; its data settings choose the target and the inputs
    double seconds = 10;
    /// Beside sums, products and powers. "none" allows no others; empty allows all.
    std::vector<std::string> functions = {};
};

/// A search for a short formula, a fraction of a second at a time. docs/discovery.md has the
/// method.
class Discovery {
public:
    explicit Discovery(DiscoveryRequest request);

    /// Returns whether there is more to do. The time limit counts only the time spent in here and
    /// in reading the table.
    bool step(const std::stop_token& stop = {});
    /// Ends the search with the best so far.
    void finish();
    void addFormula(const std::string& formula);

    Findings findings() const;
    double progress() const { return m_seconds / m_request.seconds; }

    /// An ordinary KAN run that computes a formula over the search's variables.
    std::unique_ptr<Run> runOf(const Expression& formula, Device device = Device::Cpu) const;

private:
    struct Finalist {
        Fitted fit;
        Candidate candidate;
    };

    void calibrate();
    void takeStock(const std::function<bool()>& mustStop);
    const Finalist* best() const;
    bool isSettled() const;
    bool trainSplines(const MustStop& mustStop, const std::stop_token& stop);

    Stopwatch m_sinceStart;
    DiscoveryRequest m_request;
    Evidence m_evidence;
    Explorer m_explorer;
    int m_searchRows;
    std::map<std::string, Finalist> m_finalists; ///< by signature
    std::set<std::string> m_seen;
    std::vector<std::string> m_typedTexts;
    std::vector<Candidate> m_typed;
    std::unique_ptr<Run> m_splineRun;
    std::optional<Candidate> m_splines;
    int m_rounds = 0;
    int m_lastGain = 0; ///< the round in which the best description last got shorter
    double m_seconds = 0;
    bool m_finished = false;
};

} // namespace vitrine
