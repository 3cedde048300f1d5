#pragma once

#include "core/kan/network.h"
#include "core/settings/settings.h"

namespace vitrine {

/// The settings of every KAN, whatever its data. `initial` replaces their usual defaults.
SettingSpecs kanSettings(const SettingValues& initial = {});

KanNetwork untrainedNetwork(const std::vector<int>& widths, const Settings& settings,
                            Random& random);

} // namespace vitrine
