#pragma once

#include "core/base/batches.h"
#include "core/classifier/classifier_options.h"
#include "core/classifier/image_classifier.h"
#include "core/classifier/stem.h"
#include "core/nn/head.h"
#include "core/nn/optimiser.h"
#include "core/run/model.h"
#include "core/sources/image_source.h"

namespace vitrine {

/// A stem and a head, trained by Adam on cross-entropy. Subclasses choose the head.
class ClassifierModel : public Model, public ImageClassifier {
public:
    void requireData() const override { m_images.set(); }

    std::vector<std::string> dataNotes() const override { return m_images.notes(); }
    std::int64_t parameterCount() const override;
    std::int64_t stepsPerEpoch() const override { return m_batches.stepsPerEpoch(); }
    std::int64_t defaultSteps() const override;
    std::int64_t stepsBetweenScores() const override;

    StepResult trainStep(const StepPlace& place) override;
    Scores monitor() override;
    Scores scores() const override;
    Scores scoresOn(const DataSpec& data) const override;
    ModelState state(Contents contents) const override;

    const ImageFacts& imageFacts() const override { return m_images.facts(); }
    Matrix probabilities(const Images& images) const override;
    Confusion confusion() const override;

    /// For training it towards another goal as well.
    const ImageSource& images() const { return m_images; }
    NamedTensors parameters() const;
    /// What the last layer reads.
    Tensor lastHidden(const Images& images) const;
    /// The cross-entropy on that step's training images.
    Tensor lossAt(std::int64_t step);

protected:
    ClassifierModel(ModelSetup setup, const ModelState* saved);

    void rereadSettings() override { m_options = ClassifierOptions(settings()); }
    /// Also starts a new optimiser, from the state in `saved` if there is one.
    void setHead(std::unique_ptr<Head> head, const ModelState* saved);

    const ClassifierOptions& classifierOptions() const { return m_options; }
    Head& head() const { return *m_head; }
    const Stem& stem() const { return m_stem; }

    std::vector<int> widths() const;
    at::TensorOptions options() const;
    Weights weights(const ModelState* saved, int part) const;

    Tensor features(const Images& images) const;

private:
    Tensor logits(const Images& images) const;
    Tensor stemOutput(const Images& batch) const;
    Scores accuracyOn(const Images& test) const;

    ClassifierOptions m_options;
    ImageSource m_images;
    Batches m_batches;
    Stem m_stem;
    std::unique_ptr<Head> m_head;
    std::unique_ptr<Adam> m_optimiser;
    /// Training images since the last monitor(), and how many of them were read correctly.
    std::int64_t m_seen = 0;
    std::int64_t m_correct = 0;
};

} // namespace vitrine
