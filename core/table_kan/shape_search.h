#pragma once

#include "core/table_kan/kan_fit.h"

namespace vitrine {

/// Leads least-squares training through the shapes that the user left on "auto".
///
/// It fits a narrow network first, since a law usually needs no more and only a narrow network
/// reads as a formula. If next to no error is left, it refines the grids for as long as that pays.
/// Otherwise it fits several wider networks, the members, and ends on their average, which on noisy
/// rows predicts better than any one of them.
struct ShapeSearch {
    std::vector<int>
        widths;      ///< of the hidden layer, in the order to try them; the members come last
    int current = 0; ///< the place in `widths` of the network being fitted
    int members = 0;
    bool mayRefine = false;
    double lossBeforeRefining = 0; ///< 0 until it has refined
    FitMemory memory;

    enum class Move { Continue, StartNext, Refine, Stop };

    /// Plans the widths for a table of this size.
    void plan(int features, int outputs, int rows, int parametersPerEdge, bool classifies);

    /// How many members have been fitted; negative while the narrow networks are.
    int membersBefore() const
    {
        return members == 0 ? -1 : current + members - static_cast<int>(widths.size());
    }

    /// Call after each step. `unexplained` is the validation loss as a share of the target's
    /// variance.
    Move next(double unexplained, int intervals, int rows);
    void startNext();
};

} // namespace vitrine
