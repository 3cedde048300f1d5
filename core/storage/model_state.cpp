#include "core/storage/model_state.h"

#include <fmt/format.h>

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

} // namespace vitrine
