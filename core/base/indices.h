#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace vitrine {

/// first .. first + count - 1
inline std::vector<int> allIndices(int count, int first = 0)
{
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

/// Calls `body` on the rows a few thousand at a time, so that it needs little memory.
template <class Body>
void forChunks(std::span<const int> rows, Body body)
{
    constexpr std::size_t chunk = 4096;
    for (std::size_t first = 0; first < rows.size(); first += chunk) {
        body(rows.subspan(first, std::min(chunk, rows.size() - first)));
    }
}

} // namespace vitrine
