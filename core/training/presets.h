#pragma once

#include "core/training/model.h"
#include "core/training/run_spec.h"

namespace vitrine {

/// A kind of model with values for some of its settings. One name may serve each kind of data.
struct Preset {
    std::string name;
    std::string summary;
    const ModelKind* kind = nullptr;
    SettingValues values = {};

    /// The preset's settings with `changes` over them.
    Settings settings(const SettingValues& changes = {}) const;
};

const std::vector<Preset>& presets();
const Preset& findPreset(const std::string& name, DataKind data);

/// Restores `saved`, or makes an untrained model if that is null.
std::unique_ptr<Model> makeModelFor(const RunSpec& spec, Device device, const ModelState* saved);

} // namespace vitrine
