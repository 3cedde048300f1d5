#pragma once

#include "core/search/findings.h"
#include "core/search/shortlist.h"

namespace vitrine {

/// What a formula is fitted to, and what scores it.
struct SearchData {
    Measurements all; ///< the final constants come from these
    /// Rows of `all` that are to steer nothing. With few rows, every one steers instead, and scores
    /// are cross-validated.
    std::vector<int> heldOut = {};
    /// Other rows to score on, which no constant is fitted to.
    std::optional<Measurements> test = {};

    /// The rows that steer the search: a sample, if there are many.
    Measurements steering() const;
    /// Empty if scores are to be cross-validated.
    std::optional<Measurements> scoring() const;
};

/// Errors are measured on the ranking's scale.
HeldOutScore scoreOf(std::span<const double> predicted, const Measurements& rows,
                     const Ranking& ranking);

/// A fit that the user asked for, with its score, outside any search.
Candidate candidateOf(Fit fit, const SearchData& data);

/// The shortlist as the user sees it. Only a `final` report refits on every row and scores.
Findings reportOn(const Shortlist& shortlist, const std::vector<Candidate>& typed,
                  const SearchData& data, const Ranking& ranking, bool final);

} // namespace vitrine
