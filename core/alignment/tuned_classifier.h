#pragma once

#include "core/alignment/representation.h"
#include "core/classifier/classifier_model.h"
#include "core/run/run_spec.h"

namespace vitrine {

/// What an image classifier's last layer reads. It is held near its starting weights, and goes on
/// learning its classes meanwhile.
class TunedClassifier : public Representation {
public:
    TunedClassifier(const ModelSetup& setup, const ModelState* saved);

    const ClassifierModel& classifier() const { return *m_now; }

    Tensor of(std::span<const int> items) const override;
    Tensor atStart(std::span<const int> items) const override;
    int itemCount() const override { return images()->itemCount(); }
    const ImageSet* images() const override { return &m_now->images().set(); }
    NamedTensors parameters() const override { return m_now->parameters(); }
    Tensor anchorPenalty() const override;
    Tensor otherLoss(const Settings& settings, std::int64_t step) override;
    Scores otherScores() const override { return m_now->scores(); }
    void save(ModelState& state) const override;

private:
    RunSpec m_spec;
    std::unique_ptr<ClassifierModel> m_start;
    std::unique_ptr<ClassifierModel> m_now;
};

} // namespace vitrine
