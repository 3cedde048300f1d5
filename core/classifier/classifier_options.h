#pragma once

#include "core/settings/settings.h"

namespace vitrine {

/// The settings of every image classifier, whatever its head.
struct ClassifierOptions {
    static SettingSpecs settings();
    explicit ClassifierOptions(const Settings& values);

    double epochs;
    double rate;
    std::vector<int> hidden;
    int batch;
    int pictureSide; ///< 0 leaves it to the pictures
    bool convolutions;
};

} // namespace vitrine
