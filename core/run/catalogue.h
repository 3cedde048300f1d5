#pragma once

#include "core/run/model.h"
#include "core/run/run_spec.h"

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

/// The presets that runs make their models from.
class Catalogue {
public:
    explicit Catalogue(std::vector<Preset> presets) : m_presets(std::move(presets)) {}

    const std::vector<Preset>& presets() const { return m_presets; }
    /// Throws, with the names that would work.
    const Preset& find(const std::string& name, DataKind data) const;
    /// Restores `saved`, or makes an untrained model if that is null.
    std::unique_ptr<Model> makeModel(const RunSpec& spec, Device device,
                                     const ModelState* saved) const;

private:
    std::vector<Preset> m_presets;
};

} // namespace vitrine
