#pragma once

#include "core/base/indices.h"

#include <algorithm>
#include <cmath>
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

// The standard fixes the engine's numbers, and leaves its distributions and its shuffle to each
// library. A saved run rebuilds its split from its seed, so these must never change.

/// Uniform on 0 .. count - 1 (Lemire 2019).
inline std::uint64_t randomBelow(std::uint64_t count, Random& random)
{
    __extension__ using Wide = unsigned __int128;
    const std::uint64_t rejected = -count % count;
    Wide product = 0;
    do {
        product = Wide(random()) * count;
    } while (static_cast<std::uint64_t>(product) < rejected);
    return static_cast<std::uint64_t>(product >> 64);
}

/// Uniform on [low, high).
inline double randomUniform(Random& random, double low = 0, double high = 1)
{
    const double share = std::min(static_cast<double>(random()) * 0x1p-64, 1 - 0x1p-53);
    return share * (high - low) + low;
}

inline double randomLogUniform(Random& random, double low, double high)
{
    return std::exp(randomUniform(random, std::log(low), std::log(high)));
}

inline bool randomChance(Random& random, double probability)
{
    return randomUniform(random) < probability;
}

/// With mean 0 and deviation 1, by Marsaglia's polar method.
inline double randomNormal(Random& random)
{
    while (true) {
        const double x = randomUniform(random, -1, 1);
        const double y = randomUniform(random, -1, 1);
        if (const double square = x * x + y * y; square > 0 && square <= 1) {
            return y * std::sqrt(-2 * std::log(square) / square);
        }
    }
}

/// Fisher and Yates's shuffle from the front, with two swaps from each draw.
template <class T>
void shuffle(std::vector<T>& items, Random& random)
{
    std::uint64_t next = 1;
    if (!items.empty() && items.size() % 2 == 0) {
        std::swap(items[next++], items[randomBelow(2, random)]);
    }
    for (; next < items.size(); next += 2) {
        const auto both = randomBelow((next + 1) * (next + 2), random);
        std::swap(items[next], items[both / (next + 2)]);
        std::swap(items[next + 1], items[both % (next + 2)]);
    }
}

/// 0 .. count - 1 in random order.
inline std::vector<int> shuffledIndices(int count, Random random)
{
    auto indices = allIndices(count);
    shuffle(indices, random);
    return indices;
}

} // namespace vitrine
