#pragma once

#include "core/base/name_table.h"
#include "core/kan/options.h"
#include "core/settings/settings.h"

namespace vitrine {

inline const NameTable<Tails> tailsNames{{Tails::Zero, "zero"}, {Tails::Linear, "linear"}};
inline const NameTable<BaseFunction> baseFunctionNames{{BaseFunction::Silu, "silu"},
                                                       {BaseFunction::Identity, "identity"},
                                                       {BaseFunction::Zero, "zero"}};

/// The settings of every KAN, whatever its data.
SettingSpecs kanSettings();

/// A grid that is on "auto" gets the intervals that a SplineShape starts with.
KanForm kanFormFrom(const Settings& settings);
KanTraining kanTrainingFrom(const Settings& settings);

} // namespace vitrine
