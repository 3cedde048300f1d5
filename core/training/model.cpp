#include "core/training/model.h"

namespace vitrine {

void ModelState::nest(const std::string& name, const ModelState& inner)
{
    structure[name] = inner.structure;
    for (const auto& [key, array] : inner.arrays) {
        arrays[fmt::format("{}.{}", name, key)] = array;
    }
}

std::optional<ModelState> ModelState::nested(const std::string& name) const
{
    if (!structure.contains(name)) {
        return std::nullopt;
    }
    ModelState inner{structure.at(name)};
    for (const auto& [key, array] : arrays) {
        if (key.starts_with(name + '.')) {
            inner.arrays[key.substr(name.size() + 1)] = array;
        }
    }
    return inner;
}

std::vector<std::string> Model::sources() const
{
    std::vector all{m_setup.data.source};
    const auto& values = settings().values();
    if (const auto test = values.find("test"); test != values.end() && !test->second.empty()) {
        all.push_back(test->second);
    }
    return all;
}

} // namespace vitrine
