#pragma once

#include "core/formula_model/formula_table.h"
#include "core/run/model.h"
#include "core/search/search.h"

namespace vitrine {

/// The search of a table, in all of its run's variables, with a spline model as its yardstick.
class TableSearch {
public:
    /// `setup` must outlive this. It goes on from the `earlier` candidates, and lists again those
    /// that were typed.
    TableSearch(const ModelSetup& setup, std::shared_ptr<const FormulaTable> table, Lines leftOut,
                const SearchOptions& options, const std::vector<Candidate>& earlier);

    /// Returns whether there is more to do.
    bool step();
    void finish();

    Findings findings() const;
    double seconds() const { return m_seconds; }
    const std::optional<HeldOutScore>& splineScore() const { return m_splineScore; }

private:
    void compareWithSplines(double seconds);

    Stopwatch m_sinceStart;
    const ModelSetup& m_setup;
    std::shared_ptr<const FormulaTable> m_table;
    Lines m_leftOut;
    InputSubset m_inputs;
    double m_limit;
    Search m_search;
    std::vector<Candidate> m_unranked; ///< typed formulas of columns that the search lacks
    bool m_hasWeighedSplines = false;
    std::optional<HeldOutScore> m_splineScore;
    double m_seconds = 0;
};

/// The settings of a KAN on the same table, with the same target, inputs and test rows.
RunSpec kanSpecFor(const ModelSetup& setup);

/// Lists a candidate by its size, keeps the other indices in step, and returns its own.
int insertCandidate(Findings& findings, Candidate candidate);

} // namespace vitrine
