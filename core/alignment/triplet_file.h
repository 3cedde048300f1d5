#pragma once

#include "core/alignment/triplets.h"
#include "core/storage/files.h"

namespace vitrine {

/// The things that indices refer to.
struct ItemRange {
    int count = maxItems;
    std::string origin = {}; ///< completes "index 9 is out of range: …"
};

/// Three 0-based indices a row, as text, a spreadsheet or .npy. Errors name the line.
Triplets readTriplets(const Path& path, const ItemRange& items = {});
std::string tripletsText(std::span<const Triplet> triplets);

} // namespace vitrine
