#include "core/diffusion/sample_judge.h"

#include "core/classifier/image_classifier.h"
#include "core/numeric/statistics.h"

namespace vitrine {

SampleJudge::SampleJudge(const ModelSetup& setup, ImageShape shape)
    : m_classifier(
          *setup.catalogue,
          {std::min(shape.height, shape.width) >= leastSideForConvolutions ? "conv-mlp" : "mlp",
           setup.data,
           {{"image_size", setup.settings.text("image_size")}}})
{
    constexpr int steps = 600;
    m_classifier.apply(Train{steps});
}

double SampleJudge::accuracyOn(const Images& samples) const
{
    const auto probabilities = m_classifier.facet<ImageClassifier>().probabilities(samples);
    return 1.0 * countCorrect(probabilities, samples.labels) / samples.count();
}

} // namespace vitrine
