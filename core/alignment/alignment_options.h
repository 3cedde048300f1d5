#pragma once

#include "core/alignment/triplets.h"
#include "core/settings/settings.h"

namespace vitrine {

SettingSpecs embeddingSettings();
SettingSpecs linearMapSettings();
SettingSpecs fineTuningSettings();

/// The values of any of those. A file that is not given is empty.
struct AlignmentOptions {
    explicit AlignmentOptions(const Settings& values);

    int steps; ///< 0 leaves it to the number of judgements
    double rate;
    double anchor;
    TripletSplit::By split;
    int batch;
    std::string test;
    std::string names;
    std::string images;

    int dimensions = 0;       ///< of an embedding
    std::string features;     ///< for a linear map
    std::string model;        ///< to fine-tune
    double classesWeight = 0; ///< in fine-tuning
};

} // namespace vitrine
