#pragma once

#include "core/storage/array.h"
#include "core/storage/json.h"

#include <optional>

namespace vitrine {

/// A model at rest. Undo and the run file both hold these.
struct ModelState {
    Json structure = Json::object();
    Arrays arrays = {};

    /// Keeps another state inside this one, under a name.
    void nest(const std::string& name, const ModelState& inner);
    std::optional<ModelState> nested(const std::string& name) const;
};

inline const Arrays* arraysOf(const ModelState* saved)
{
    return saved != nullptr ? &saved->arrays : nullptr;
}

} // namespace vitrine
