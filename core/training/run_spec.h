#pragma once

#include "core/base/settings.h"
#include "core/data/data_spec.h"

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
