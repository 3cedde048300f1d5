#pragma once

#include "core/tabular/kan_fit.h"

namespace vitrine {

/// Leads least-squares training through the shapes that the user left on "auto".
///
/// It fits a narrow network first, since a law usually needs no more and only a narrow network
/// reads as a formula. If that leaves real error, it starts again wider. If it leaves next to none,
/// it refines the grids instead, for as long as that pays.
struct ShapeSearch {
    std::vector<int> widthsLeft; ///< of the hidden layer, in the order to try them
    bool mayRefine = false;
    double lossBeforeRefining = 0; ///< 0 until it has refined
    FitMemory memory;

    struct Move {
        enum Kind { Continue, Widen, Refine, Stop };
        Kind kind = Continue;
        int size = 0; ///< the new width, or the new number of intervals
    };

    /// Call after each step. `unexplained` is the validation loss as a share of the target's
    /// variance.
    Move next(double unexplained, int intervals, int rows);
};

/// The widths worth trying for a table of this size, narrowest first.
std::vector<int> widthsToTry(int features, int outputs, int rows, int parametersPerEdge,
                             bool classifies);

} // namespace vitrine
