#pragma once

#include "core/alignment/representation.h"
#include "core/classifier/classifier_model.h"
#include "core/run/run_spec.h"

namespace vitrine {

/// What an image classifier's last layer reads. It is held near its starting weights, and goes on
/// learning its classes meanwhile.
class TunedClassifier : public Representation {
public:
    TunedClassifier(const ModelSetup& setup, const AlignmentOptions& options,
                    const ModelState* saved);

    const ClassifierModel& classifier() const { return *m_now; }

    /// For judgements of the classifier's pictures that may have been read in another way.
    void readItemsWith(PictureReading reading) { m_itemReading = reading; }

    Tensor of(std::span<const int> items) const override;
    Tensor atStart(std::span<const int> items) const override;
    int itemCount() const override { return images()->itemCount(); }
    const ImageSet* images() const override;
    NamedTensors parameters() const override { return m_now->parameters(); }
    Tensor anchorPenalty() const override;
    Tensor otherLoss(std::int64_t step) override;
    Scores otherScores() const override { return m_now->scores(); }
    void save(ModelState& state) const override;

private:
    RunSpec m_spec;
    std::unique_ptr<ClassifierModel> m_start;
    std::unique_ptr<ClassifierModel> m_now;
    PictureReading m_itemReading;
    mutable std::shared_ptr<const ImageSet> m_items; ///< if they are not the classifier's own
};

} // namespace vitrine
