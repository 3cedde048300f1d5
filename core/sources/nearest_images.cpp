#include "core/sources/nearest_images.h"

#include "core/base/compute.h"

#include <climits>
#include <cmath>

namespace vitrine {
namespace {

/// Stops early once it has passed `limit`.
int squaredDistance(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b, int limit)
{
    constexpr std::size_t chunk = 64; // a fixed length, so that the compiler vectorises it
    const auto squared = [&](std::size_t i) { return (a[i] - b[i]) * (a[i] - b[i]); };
    int sum = 0;
    std::size_t start = 0;
    for (; start + chunk <= a.size() && sum < limit; start += chunk) {
        for (std::size_t i = 0; i < chunk; ++i) {
            sum += squared(start + i);
        }
    }
    for (; start < a.size() && sum < limit; ++start) {
        sum += squared(start);
    }
    return sum;
}

} // namespace

NearestImages nearestImages(const Images& wanted, const Images& pool)
{
    std::vector<int> closest(wanted.count());
    std::vector<double> distances(wanted.count());
    parallelEach(wanted.count(), [&](int w) {
        int least = INT_MAX;
        for (int p = 0; p < pool.count(); ++p) {
            if (const int distance = squaredDistance(wanted.image(w), pool.image(p), least);
                distance < least) {
                least = distance;
                closest[w] = p;
            }
        }
        distances[w] = std::sqrt(1.0 * least / wanted.shape.size()) / 255;
    });
    return {pool.subset(closest), distances};
}

} // namespace vitrine
