#pragma once

#include <nlohmann/json.hpp>

namespace vitrine {

using Json = nlohmann::json;

/// Bytes that are not UTF-8, as file names may hold, become replacement characters.
inline std::string jsonText(const Json& json, int indent = -1)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace vitrine
