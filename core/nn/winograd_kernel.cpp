#include "core/nn/winograd_kernel.h"

#include "core/base/compute.h"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/winograd_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/nn/winograd_transforms_inl.h"
#include "core/simd/float_simd_inl.h"
#include "core/simd/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

// Y = Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A for each patch d, which is two pixels wider than a tile of Y.
// Summed over channels, the elementwise product at each point becomes a matrix product over many
// tiles.
constexpr std::ptrdiff_t tilesAtOnce = 48;

/// One matrix for each point of a patch, not initialised. `Side` is a tile's.
template <int Side = 2>
class Planes {
public:
    static constexpr int across = Side + 2;
    static constexpr int points = across * across;

    // The extra vector keeps the planes from falling in the same cache sets.
    Planes(std::ptrdiff_t rows, int columns)
        : m_width(paddedToLanes<float>(columns)), m_stride(rows * m_width + n),
          m_values(hwy::AllocateAligned<float>(points * m_stride))
    {
    }

    std::ptrdiff_t width() const { return m_width; }
    float* plane(int point) const { return m_values.get() + point * m_stride; }
    void clear() const { std::fill_n(m_values.get(), points * m_stride, 0.0F); }

    /// The load and the store that transformSquare() takes, for one vector of one row.
    auto loader(std::ptrdiff_t row, std::ptrdiff_t column) const
    {
        return [from = plane(0) + row * m_width + column, stride = m_stride](int y, int x)
                   HWY_ATTR { return hn::Load(D(), from + (across * y + x) * stride); };
    }
    auto storer(std::ptrdiff_t row, std::ptrdiff_t column) const
    {
        return [to = plane(0) + row * m_width + column, stride = m_stride](V v, int y, int x)
                   HWY_ATTR { hn::Store(v, D(), to + (across * y + x) * stride); };
    }

private:
    std::ptrdiff_t m_width;
    std::ptrdiff_t m_stride;
    hwy::AlignedFreeUniquePtr<float[]> m_values;
};

/// A square of output pixels.
template <int Side = 2>
class Tile {
public:
    Tile(const ConvolutionSize& size, std::ptrdiff_t index)
        : m_height(size.height), m_width(size.width)
    {
        const int across = (m_width + Side - 1) / Side;
        const int down = (m_height + Side - 1) / Side;
        m_left = Side * static_cast<int>(index % across);
        m_top = Side * static_cast<int>(index / across % down);
        m_first = (index / across / down * m_height + m_top) * m_width + m_left;
    }

    static std::int64_t countIn(const ConvolutionSize& size)
    {
        return std::int64_t(size.images) * ((size.height + Side - 1) / Side) *
               ((size.width + Side - 1) / Side);
    }

    /// y and x count from the tile's corner.
    bool has(int y, int x) const
    {
        return static_cast<unsigned>(m_top + y) < static_cast<unsigned>(m_height) &&
               static_cast<unsigned>(m_left + x) < static_cast<unsigned>(m_width);
    }
    std::ptrdiff_t pixel(int y, int x) const { return m_first + y * m_width + x; }

    void advance()
    {
        m_first += Side;
        m_left += Side;
        if (m_left >= m_width) {
            m_first += std::min(Side, m_height - m_top) * m_width - m_left;
            m_left = 0;
            m_top = m_top + Side < m_height ? m_top + Side : 0;
        }
    }

private:
    int m_height;
    int m_width;
    int m_top = 0;
    int m_left = 0;
    std::ptrdiff_t m_first = 0;
};

/// Transforms the In × In patch that starts `Margin` pixels above and left of each tile.
template <int Side, int In, int Margin, Line<Side + 2> (*Transform)(const Line<In>&)>
void gatherTiles(const float* images, int channels, Tile<Side> tile, std::ptrdiff_t count,
                 const Planes<Side>& planes)
{
    for (std::ptrdiff_t t = 0; t < count; ++t, tile.advance()) {
        for (int c = 0; c < channels; c += n) {
            transformSquare<In, Side + 2, Transform>(
                [&](int y, int x) HWY_ATTR {
                    return tile.has(y - Margin, x - Margin)
                               ? loadUpTo(images + tile.pixel(y - Margin, x - Margin) * channels +
                                              c,
                                          channels - c)
                               : hn::Zero(D());
                },
                planes.storer(t, c));
        }
    }
}

template <int Side>
void scatterTiles(const Planes<Side>& planes, Tile<Side> tile, std::ptrdiff_t count, int channels,
                  const float* bias, const float* addend, float* images)
{
    for (std::ptrdiff_t t = 0; t < count; ++t, tile.advance()) {
        for (int c = 0; c < channels; c += n) {
            const int left = channels - c;
            const V offset = bias != nullptr ? loadUpTo(bias + c, left) : hn::Zero(D());
            transformSquare<Side + 2, Side, timesAt>(
                planes.loader(t, c), [&](V v, int y, int x) HWY_ATTR {
                    if (tile.has(y, x)) {
                        const auto place = tile.pixel(y, x) * channels + c;
                        v = addend != nullptr ? hn::Add(v, loadUpTo(addend + place, left)) : v;
                        storeUpTo(hn::Add(v, offset), images + place, left);
                    }
                });
        }
    }
}

template <int Side, Line<Side + 2> (*TimesG)(const Line<3>&)>
void forwardInTiles(const ConvolutionSize& size, const float* x, const float* weight,
                    const float* bias, const float* addend, float* y)
{
    const Planes<Side> filters(size.inputs, size.outputs);
    parallelFor(size.inputs, 32, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        for (auto i = begin; i < end; ++i) {
            for (int o = 0; o < size.outputs; o += n) {
                transformSquare<3, Side + 2, TimesG>(
                    [&](int row, int column) HWY_ATTR {
                        const auto tap = (3 * row + column) * size.inputs + i;
                        return loadUpTo(weight + tap * size.outputs + o, size.outputs - o);
                    },
                    filters.storer(i, o));
            }
        }
    });
    parallelFor(
        Tile<Side>::countIn(size), tilesAtOnce / 2, [&](std::int64_t begin, std::int64_t end) {
            const Planes<Side> patches(tilesAtOnce, size.inputs);
            const Planes<Side> products(tilesAtOnce, size.outputs);
            for (auto first = begin; first < end; first += tilesAtOnce) {
                const auto count = std::min(tilesAtOnce, end - first);
                const Tile<Side> tile(size, first);
                gatherTiles<Side, Side + 2, 1, timesBt>(x, size.inputs, tile, count, patches);
                for (int p = 0; p < filters.points; ++p) {
                    Product<float>{patches.plane(p), patches.width(),   1,
                                   filters.plane(p), products.plane(p), count,
                                   size.inputs,      products.width()}
                        .run();
                }
                scatterTiles(products, tile, count, size.outputs, bias, addend, y);
            }
        });
}

void forward(const ConvolutionSize& size, const float* x, const float* weight, const float* bias,
             const float* addend, float* y)
{
    // Large tiles have larger filters to transform, and may overhang a small image further.
    constexpr int wide = 64;
    const auto large = Tile<4>::countIn(size);
    const bool pays = std::min(size.inputs, size.outputs) >= wide && large >= 2 * tilesAtOnce &&
                      5 * large * Planes<4>::points < 4 * Tile<>::countIn(size) * Planes<>::points;
    (pays ? forwardInTiles<4, timesWideG> : forwardInTiles<2, timesG>)(size, x, weight, bias,
                                                                       addend, y);
}

/// The gradient is a convolution too, with the filters turned round and the channels swapped.
void inputGradient(const ConvolutionSize& size, const float* gradY, const float* weight,
                   float* gradX)
{
    const std::ptrdiff_t area = std::ptrdiff_t(size.inputs) * size.outputs;
    const auto turned = hwy::AllocateAligned<float>(9 * area);
    for (int tap = 0; tap < 9; ++tap) {
        transposeMatrix(weight + (8 - tap) * area, size.inputs, size.outputs,
                        turned.get() + tap * area);
    }
    forward({size.images, size.height, size.width, size.outputs, size.inputs}, gradY, turned.get(),
            nullptr, nullptr, gradX);
}

/// Adds the gradient of the transformed filters to `sums`, and that of the bias to its last row.
void sumTiles(const ConvolutionSize& size, const float* x, const float* gradY, std::int64_t begin,
              std::int64_t end, const Planes<>& sums)
{
    const Planes<> patches(tilesAtOnce, size.inputs);
    const Planes<> grads(tilesAtOnce, size.outputs);
    sums.clear();
    for (auto first = begin; first < end; first += tilesAtOnce) {
        const auto count = std::min(tilesAtOnce, end - first);
        const Tile<> tile(size, first);
        gatherTiles<2, 4, 1, timesBt>(x, size.inputs, tile, count, patches);
        gatherTiles<2, 2, 0, timesA>(gradY, size.outputs, tile, count, grads);
        for (int p = 0; p < sums.points; ++p) {
            Product<float>{patches.plane(p),
                           1,
                           patches.width(),
                           grads.plane(p),
                           sums.plane(p),
                           size.inputs,
                           count,
                           sums.width(),
                           true}
                .run();
        }
        // Point (1, 1) of A g Aᵀ is the sum of the tile's four gradients.
        const float one = 1;
        Product<float>{&one,
                       0,
                       0,
                       grads.plane(5),
                       sums.plane(0) + size.inputs * sums.width(),
                       1,
                       count,
                       sums.width(),
                       true}
            .run();
    }
}

void weightGradient(const ConvolutionSize& size, const float* x, const float* gradY,
                    float* gradWeight, float* gradBias)
{
    std::vector<Planes<>> sums;
    sums.reserve(threadCount());
    for (int part = 0; part < threadCount(); ++part) {
        sums.emplace_back(size.inputs + 1, size.outputs);
    }
    parallelParts(Tile<>::countIn(size), threadCount(), [&](int part, auto begin, auto end) {
        sumTiles(size, x, gradY, begin, end, sums[part]);
    });
    const auto total = [&](std::ptrdiff_t i, int o) {
        return [&sums, i, o](int row, int column) HWY_ATTR {
            V sum = hn::Zero(D());
            for (const auto& part : sums) {
                sum = hn::Add(sum, part.loader(i, o)(row, column));
            }
            return sum;
        };
    };
    parallelFor(size.inputs, 32, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        for (auto i = begin; i < end; ++i) {
            for (int o = 0; o < size.outputs; o += n) {
                transformSquare<4, 3, timesGt>(total(i, o), [&](V v, int row, int column) HWY_ATTR {
                    const auto tap = (3 * row + column) * size.inputs + i;
                    storeUpTo(v, gradWeight + tap * size.outputs + o, size.outputs - o);
                });
            }
        }
    });
    for (int o = 0; o < size.outputs; o += n) {
        storeUpTo(total(size.inputs, o)(0, 0), gradBias + o, size.outputs - o);
    }
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void winogradForward(const ConvolutionSize& size, const float* x, const float* weight,
                     const float* bias, const float* addend, float* y)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(size, x, weight, bias, addend, y);
}

void winogradInputGradient(const ConvolutionSize& size, const float* gradY, const float* weight,
                           float* gradX)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(inputGradient)(size, gradY, weight, gradX);
}

void winogradWeightGradient(const ConvolutionSize& size, const float* x, const float* gradY,
                            float* gradWeight, float* gradBias)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(weightGradient)(size, x, gradY, gradWeight, gradBias);
}

} // namespace vitrine
#endif
