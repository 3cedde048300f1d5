#pragma once

#include "core/features/dataset.h"
#include "core/table_kan/pass.h"
#include "core/table_kan/trainer.h"

namespace vitrine {

/// What Adam (Kingma and Ba 2015) remembers. Each moment has the shape of the network.
struct AdamMoments {
    KanNetwork first;
    KanNetwork second;
    double steps = 0;
};

/// Steps down the gradient of a network's loss and penalties.
class GradientDescent {
public:
    /// It serves networks of this one's shape. The encoding must outlive it.
    GradientDescent(const KanNetwork& network, const Encoding& encoding,
                    const KanTraining& training);

    TrainingStep adamStep(KanNetwork& network, AdamMoments& moments, const Observations& batch,
                          const Loss& loss, double rate);
    /// One step is a short run of the method, so a run has no history of it to save.
    TrainingStep lbfgsStep(KanNetwork& network, const Observations& all, const Loss& loss);

private:
    std::vector<std::span<double>> numbersOf(KanNetwork& network) const;
    /// Returns the mean loss, and leaves the gradient in m_gradient.
    double backpropagate(const Pass& pass, const Responses& rows, const Loss& loss,
                         std::span<const double> weights);

    KanTraining m_training;
    InputReader m_reader;
    KanNetwork m_gradient;
};

} // namespace vitrine
