#pragma once

#include "core/settings/settings.h"

namespace vitrine {

/// What either U-Net is told, and what attention it has.
struct UnetOptions {
    enum class Attention { None, Linear, Transformer };

    static SettingSpecs settings();
    explicit UnetOptions(const Settings& values);

    Attention attention;
    int heads;
    int contextTokens;
    int normGroups; ///< 0 leaves it to the channels
    bool conditional;
    bool timeEmbedding;
};

struct CompactUnetOptions : UnetOptions {
    /// Those that it has beyond UnetOptions'.
    static SettingSpecs settings();
    /// `values` has those of the noise schedule too.
    explicit CompactUnetOptions(const Settings& values);

    std::vector<int> channels;
    int attentionLevels;
    int timesteps;
    double muonRate;
};

} // namespace vitrine
