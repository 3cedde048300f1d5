#pragma once

#include "core/run/run.h"
#include "core/sources/image_set.h"

namespace vitrine {

/// A classifier, trained briefly on a diffusion model's own data, that reads its samples.
class SampleJudge {
public:
    SampleJudge(const ModelSetup& setup, ImageShape shape);

    /// The share of the images that it reads as the class that they are labelled with.
    double accuracyOn(const Images& samples) const;

private:
    Run m_classifier;
};

} // namespace vitrine
