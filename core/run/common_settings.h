#pragma once

#include "core/base/room.h"
#include "core/base/stretch.h"
#include "core/settings/settings.h"

namespace vitrine {

inline SettingSpec learningRateSetting(const char* initial)
{
    return {"lr",
            "Learning rate",
            "The peak step size. It warms up, holds, and falls to zero as the stretch ends.",
            SettingSpec::Type::Number,
            initial,
            0,
            1000,
            SettingSpec::Live};
}

inline SettingSpec batchSetting(const char* initial)
{
    return {"batch",
            "Batch size",
            "How many examples each step learns from.",
            SettingSpec::Type::Integer,
            initial,
            1,
            1 << 20,
            SettingSpec::Rare};
}

inline SettingSpec stepsSetting(const char* initial)
{
    return {"steps",
            "Steps",
            "The length of the next stretch of training.",
            SettingSpec::Type::Integer,
            initial,
            1,
            maxSteps,
            SettingSpec::Live};
}

inline SettingSpec hiddenSetting(const char* initial)
{
    return {"hidden",
            "Hidden widths",
            "The number of nodes in each hidden layer, separated by commas.",
            SettingSpec::Type::IntegerList,
            initial,
            1,
            maxWidth};
}

} // namespace vitrine
