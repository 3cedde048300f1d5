#pragma once

#include "core/search/form_fit.h"

#include <functional>
#include <map>

namespace vitrine {

/// The share of the variation left by a fit that is far from any law.
constexpr double looseFit = 0.03;

/// Stochastic local search. An archive keeps the best few forms of each length, and short climbs
/// start from them.
class LocalSearch {
public:
    LocalSearch(const ColumnScales& scales, std::vector<Builtin> functions, std::uint64_t seed);

    /// Refits what it has kept to other rows, or to another scale of errors.
    void useSample(Sample sample);
    void offer(FittedForm fit);

    /// Some short climbs, side by side. The result depends only on the seed and on how many rounds
    /// came before, unless `mustStop` cuts the round short.
    void climbRound(const std::function<bool()>& mustStop);

    /// Each form that no shorter one beats, the shortest first.
    std::vector<FittedForm> front() const;
    /// The `count` with the shortest description on the sample.
    std::vector<FittedForm> shortest(int count) const;

private:
    struct Entry {
        FittedForm fit;
        std::string signature;
    };

    std::vector<FittedForm> climb(std::uint64_t index, const std::vector<FittedForm>& leaders,
                                  const std::function<bool()>& mustStop) const;

    const ColumnScales& m_scales;
    std::vector<Builtin> m_functions;
    std::uint64_t m_seed;
    std::optional<Sample> m_sample;
    std::map<int, std::vector<Entry>> m_archive; ///< by length, the lowest loss first
    std::vector<FittedForm> m_starts;
    std::uint64_t m_climbs = 0;
};

} // namespace vitrine
