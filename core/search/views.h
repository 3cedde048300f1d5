#pragma once

#include "core/base/interruption.h"
#include "core/search/form_search.h"

#include <list>

namespace vitrine {

/// A local search for each view of the data that seems worth one. They take turns.
class Views {
public:
    /// Starts with the plain view alone.
    Views(const Ranking& ranking, std::vector<Builtin> functions, std::uint64_t seed);

    /// The constant and the power laws that the plain view starts from.
    std::vector<Finalist> starts();
    /// One round of climbs in one view. Returns the forms that have newly come to the front.
    std::vector<Finalist> climb(int round, const Finalist& leader, const MustStop& mustStop);
    /// Takes up a new scale of errors, or more rows if the search is stuck in what looks like
    /// noise.
    std::vector<Finalist> calibrate(const Finalist& leader, bool isRescaled, bool isStuck,
                                    const MustStop& mustStop);

private:
    std::vector<Finalist> addOtherViews(const MustStop& mustStop);
    FormSearch& nextToClimb(int round, View leading);

    const Ranking& m_ranking;
    std::vector<Builtin> m_functions;
    std::uint64_t m_seed;
    std::list<FormSearch> m_searches; ///< the plain one first
};

} // namespace vitrine
