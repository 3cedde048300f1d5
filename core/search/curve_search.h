#pragma once

#include "core/curves/starting_values.h"
#include "core/search/ranking.h"

#include <deque>
#include <functional>
#include <memory>

namespace vitrine {

/// Fits the named curves, and then extends the best formulas by what their residuals show.
class CurveSearch {
public:
    CurveSearch(const Ranking& ranking, std::vector<Builtin> functions, std::uint64_t seed);

    /// Queues the formulas that are one part longer than this one.
    void extend(const Finalist& base);
    bool isIdle() const { return m_queue.empty(); }
    /// Whether fitSome() would take more than is queued.
    bool hasRoom() const;

    /// Fits some of the queued formulas, and returns the best of them, simplified and ranked.
    /// None is worth simplifying that is much longer than `lengthToBeat`.
    std::vector<Finalist> fitSome(double lengthToBeat, const std::function<bool()>& mustStop);

private:
    struct Proposal {
        Finalist finalist;
        std::shared_ptr<const Landmarks> landmarks;
    };

    Finalist fitted(const Proposal& proposal, std::uint64_t index) const;
    std::vector<int> inputsToTry(std::span<const double> residuals) const;

    const Ranking& m_ranking;
    std::vector<Builtin> m_functions;
    std::uint64_t m_seed;
    Measurements m_sample;
    std::deque<Proposal> m_queue;
    std::uint64_t m_fitted = 0;
};

} // namespace vitrine
