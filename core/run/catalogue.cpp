#include "core/run/catalogue.h"

#include "core/base/text.h"

namespace vitrine {

Settings Preset::settings(const SettingValues& changes) const
{
    auto all = changes;
    all.insert(values.begin(), values.end());
    return Settings(kind->settings, all);
}

const Preset& Catalogue::find(const std::string& name, DataKind data) const
{
    std::vector<std::string> names;
    for (const auto& preset : m_presets) {
        if (preset.kind->data == data) {
            if (preset.name == lowerCase(name)) {
                return preset;
            }
            names.push_back(preset.name);
        }
    }
    throw Error(R"(There is no preset "{}" for {}. Choose from: {}.)", name,
                data == DataKind::Images ? "images" : "tables", fmt::join(names, ", "));
}

std::unique_ptr<Model> Catalogue::makeModel(const RunSpec& spec, Device device,
                                            const ModelState* saved) const
{
    const auto& preset = find(spec.preset, spec.data.kind);
    return preset.kind->make({spec.data, preset.settings(spec.settings), spec.seed, device, this},
                             saved);
}

} // namespace vitrine
