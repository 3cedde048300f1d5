#pragma once

#include "core/features/encoding.h"
#include "core/storage/json.h"

namespace vitrine {

Json encodingToJson(const Encoding& encoding);
/// Reads that of any released format version.
Encoding encodingFromJson(const Json& stored);

} // namespace vitrine
