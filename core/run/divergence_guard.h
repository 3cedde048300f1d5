#pragma once

#include <algorithm>
#include <cmath>

namespace vitrine {

/// Tells a loss that has blown up from one that is noisy.
///
/// Every model's loss is of the order of 1 before it has learned anything, so a rise counts from
/// there, or from the lowest loss seen if an edit has left the model worse than that. One batch of
/// outliers may lift the loss far, but not several in a row.
class DivergenceGuard {
public:
    void add(double loss)
    {
        m_lowest = std::min(m_lowest, loss);
        const double rise = loss / std::max(1.0, m_lowest);
        m_highSteps = rise < highRise ? 0 : m_highSteps + 1;
        m_hasDiverged = !(rise < hopelessRise) || m_highSteps >= mostHighSteps;
    }

    /// Whether the last loss was too high for its state to be one to go back to.
    bool isAlarmed() const { return m_highSteps > 0; }
    bool hasDiverged() const { return m_hasDiverged; }

private:
    static constexpr double highRise = 100;
    static constexpr int mostHighSteps = 5;
    static constexpr double hopelessRise = 1e6;

    double m_lowest = INFINITY;
    int m_highSteps = 0;
    bool m_hasDiverged = false;
};

} // namespace vitrine
