#pragma once

#include "core/base/indices.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace vitrine {

using Random = std::mt19937_64;

/// What random numbers are drawn for. Streams are independent, so watching cannot disturb training.
enum class Stream : std::uint32_t { Weights, Split, Order, Step, Preview, Sample, Edit, Data };

/// A generator that depends only on its arguments, so a run has no generator state to save.
inline Random randomFor(std::uint64_t seed, Stream stream, std::uint64_t index = 0)
{
    std::seed_seq sequence{seed, seed >> 32, static_cast<std::uint64_t>(stream), index};
    return Random(sequence);
}

/// 0 .. count - 1 in random order.
inline std::vector<int> shuffledIndices(int count, Random random)
{
    auto indices = allIndices(count);
    std::ranges::shuffle(indices, random);
    return indices;
}

} // namespace vitrine
