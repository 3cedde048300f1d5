#pragma once

#include "core/search/differences.h"
#include "core/search/local_search.h"
#include "core/search/ranking.h"

#include <set>

namespace vitrine {

/// Runs the local search on a table's numeric inputs, and finishes its best forms as formulas.
class FormSearch {
public:
    /// With a `logBase`, it looks for a form whose logarithm to that base is the target. Each of
    /// the `differences` takes the place of its two variables.
    FormSearch(const Ranking& ranking, const std::vector<Builtin>& functions, std::uint64_t seed,
               double logBase = 0, const std::vector<Difference>& differences = {});
    FormSearch(const FormSearch&) = delete;
    FormSearch& operator=(const FormSearch&) = delete;

    /// Whether the target could well be the logarithm of a law.
    static bool suitsLogarithm(const Measurements& data);

    /// Takes up the ranking's scale of errors, and climbs on this many rows from now on.
    void useRows(int rows);
    View view() const { return m_view; }
    int rows() const { return m_rows; }
    void climb(const std::function<bool()>& mustStop) { m_search.climbRound(mustStop); }
    /// Of the form with the shortest description, on the rows that it climbs on.
    double leadingLoss() const { return m_search.shortest(1).front().loss; }

    /// The forms that have newly come to the front, finished on all the rows and ranked.
    std::vector<Finalist> newFinalists(const std::function<bool()>& mustStop);

private:
    /// The numeric variables, and beside each that lies far from 0 the same from a nearer origin.
    struct Inputs {
        Inputs(const Measurements& data, const std::vector<Difference>& differences);

        std::vector<Expression> meanings; ///< in the data's variables
        std::vector<int> shiftedTwins;    ///< for each input, that other one or -1
        Matrix x;
    };

    Sample sample(int rows) const;
    Finalist finalistOf(const FittedForm& fit) const;

    const Ranking& m_ranking;
    View m_view;
    double m_logBase;
    Measurements m_data; ///< its `errors` hold the rows' weights
    Inputs m_inputs;
    ColumnScales m_scales;
    LocalSearch m_search;
    int m_rows = 0;
    std::set<std::string> m_seen;
};

} // namespace vitrine
