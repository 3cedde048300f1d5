#pragma once

#include "core/settings/settings.h"
#include "core/sources/data_spec.h"

#include <cstdint>

namespace vitrine {

/// All that decides a new run.
struct RunSpec {
    std::string preset;
    DataSpec data;
    SettingValues settings = {}; ///< over the preset's own
    std::uint64_t seed = 0;
};

} // namespace vitrine
