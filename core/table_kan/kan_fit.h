#pragma once

#include "core/features/losses.h"
#include "core/kan/options.h"
#include "core/kan/smoothness_prior.h"

namespace vitrine {

constexpr int maxLeastSquaresParameters = 4000;

/// What Levenberg-Marquardt carries from one step to the next.
struct FitMemory {
    double damping = 1e-2;
    std::vector<double> strengths = {}; ///< of the smoothness prior
    int steps = 0;
    int stalls = 0; ///< steps in a row that gained next to nothing

    bool hasConverged() const { return stalls >= 5; }
};

/// One Levenberg-Marquardt step on all of the examples, which lowers the loss, the penalties and
/// the smoothness prior together. Returns the mean loss after it. A symbolic edge's argument stays
/// inside its function's domain.
double improveByLeastSquares(KanNetwork& network, FitMemory& memory, const Examples& examples,
                             const Loss& loss, const KanTraining& training);

} // namespace vitrine
