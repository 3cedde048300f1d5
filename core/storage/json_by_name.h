#pragma once

#include "core/base/name_table.h"
#include "core/storage/json.h"

/// Stores an enumeration by its names in a NameTable. Reading any other name throws.
// NOLINTBEGIN(bugprone-macro-parentheses): Enum is a type
#define VITRINE_JSON_BY_NAME(Enum, names)                                                          \
    inline void to_json(Json& json, Enum value)                                                    \
    {                                                                                              \
        json = (names).nameOf(value);                                                              \
    }                                                                                              \
    inline void from_json(const Json& json, Enum& value)                                           \
    {                                                                                              \
        value = (names).at(json.get<std::string>());                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)
