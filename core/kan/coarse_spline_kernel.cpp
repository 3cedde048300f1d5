#include "core/kan/coarse_spline_kernel.h"

#include "core/base/compute.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kan/coarse_spline_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/kan/spline_basis_inl.h"
#include "core/kan/spline_edges_inl.h"
#include "core/simd/float_simd_inl.h"
#include "core/simd/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

// A feature is one input's basis function or base function. Points lie along the lanes.
constexpr int order = Cubic();
constexpr std::ptrdiff_t block = 8 * n;
constexpr int mostFeatures = 64;

using Layer = SplineLayerView<float>;
using Memory = hwy::AlignedFreeUniquePtr<float[]>;
using DI = hn::RebindToSigned<D>;

int partsFor(const Layer& layer, int rows)
{
    constexpr std::int64_t pointsPerThread = 3000;
    const auto points = std::int64_t(rows) * layer.inputs * (1 + layer.outputs / 32);
    return static_cast<int>(std::clamp<std::int64_t>(points / pointsPerThread, 1,
                                                     std::min(threadCount(), layer.inputs)));
}

/// [outputs, block] for each block of rows.
Memory blocksFor(const Layer& layer, int rows)
{
    return hwy::AllocateAligned<float>((rows / block + 1) * block * layer.outputs);
}

/// A few neighbouring inputs: their edges, and their features at one block of points.
class Group {
public:
    explicit Group(const Layer& layer)
        : each(layer.shape.bases() + 1), capacity(std::min(mostFeatures / each, layer.inputs)),
          edges(capacity * each, layer.outputs), m_layer(layer), m_basis(layer.shape, Cubic())
    {
    }

    EdgeRows<float> rowsIn(Rows<float>& table, std::ptrdiff_t member) const
    {
        return {m_layer, table[member * each], table[member * each + each - 1]};
    }

    /// Evaluates one input at `count` rows, from `x` on.
    template <bool WithSlopes>
    void expand(const float* x, std::ptrdiff_t input, std::ptrdiff_t member, int count)
    {
        m_basis.setKnots(m_layer.knots + input * m_layer.shape.knots());
        m_basis.evaluate<WithSlopes>(x + input, m_layer.inputs, count);
        float* rows = features + member * each * block;
        for (int p = 0; p < count; p += n) {
            forBases(m_basis.value, p,
                     [&](int j, V value) HWY_ATTR { hn::Store(value, D(), rows + j * block + p); });
        }
    }

    /// From the gradient of the features of the input that was last expanded.
    void passToInput(const float* gradFeatures, int count, float* gradX)
    {
        HWY_ALIGN float sums[block];
        for (int p = 0; p < count; p += n) {
            V sum = hn::Zero(D());
            forBases(m_basis.slope, p, [&](int j, V slope) HWY_ATTR {
                sum = hn::MulAdd(slope, hn::Load(D(), gradFeatures + j * block + p), sum);
            });
            hn::Store(sum, D(), sums + p);
        }
        for (std::ptrdiff_t p = 0; p < count; ++p) {
            gradX[p * m_layer.inputs] = sums[p];
        }
    }

    int each; ///< features for each input
    int capacity;
    Rows<float> edges;
    HWY_ALIGN float features[mostFeatures * block];

private:
    /// Calls body(feature, its values) for all of an input's features, live or not.
    template <class Live, class Body>
    HWY_INLINE void forBases(const Live& live, int p, Body body) const
    {
        const auto cell = hn::Load(DI(), m_basis.cell + p);
        const auto isIn = [cell](int c) HWY_ATTR {
            return hn::RebindMask(D(), hn::Eq(cell, hn::Set(DI(), c)));
        };
        const V values[] = {hn::Load(D(), live[0] + p), hn::Load(D(), live[1] + p),
                            hn::Load(D(), live[2] + p), hn::Load(D(), live[3] + p)};
        hn::Mask<D> in[] = {isIn(0), isIn(1), isIn(2)};
        const int bases = each - 1;
        for (int j = 0; j < bases; ++j) {
            const auto next = isIn(j + order);
            body(j, hn::IfThenElse(
                        next, values[0],
                        hn::IfThenElse(in[2], values[1],
                                       hn::IfThenElse(in[1], values[2],
                                                      hn::IfThenElseZero(in[0], values[3])))));
            in[0] = in[1];
            in[1] = in[2];
            in[2] = next;
        }
        body(bases, hn::Load(D(), live[order + 1] + p));
    }

    const Layer& m_layer;
    BasisBlock<float, Cubic> m_basis;
};

/// Calls body(first row, count) for each block.
template <class Body>
HWY_INLINE void forBlocks(int rows, Body body)
{
    for (std::ptrdiff_t row = 0; row < rows; row += block) {
        body(row, static_cast<int>(std::min(block, rows - row)));
    }
}

void sumInputs(const SplineForward<float>& job, std::ptrdiff_t begin, std::ptrdiff_t end,
               float* sums)
{
    const auto& layer = job.layer;
    Group group(layer);
    for (auto first = begin; first < end; first += group.capacity) {
        const auto members = std::min<std::ptrdiff_t>(group.capacity, end - first);
        for (int m = 0; m < members; ++m) {
            group.rowsIn(group.edges, m).fill(first + m);
        }
        forBlocks(job.rows, [&](std::ptrdiff_t row, int count) HWY_ATTR {
            for (int m = 0; m < members; ++m) {
                group.expand<false>(job.x + row * layer.inputs, first + m, m, count);
            }
            Product<float>{group.edges[0],
                           1,
                           group.edges.width(),
                           group.features,
                           sums + row * layer.outputs,
                           layer.outputs,
                           members * group.each,
                           block,
                           first > begin}
                .run(paddedToLanes<float>(count));
        });
    }
}

void forward(const SplineForward<float>& job)
{
    const auto& layer = job.layer;
    std::vector<Memory> sums(partsFor(layer, job.rows));
    parallelParts(layer.inputs, static_cast<int>(sums.size()), [&](int part, auto begin, auto end) {
        sums[part] = blocksFor(layer, job.rows);
        sumInputs(job, begin, end, sums[part].get());
    });
    forBlocks(job.rows, [&](std::ptrdiff_t row, int count) HWY_ATTR {
        transpose(
            layer.outputs, count,
            [&](auto o, auto p, auto) HWY_ATTR {
                V total = hn::Zero(D());
                for (const auto& part : sums) {
                    total = hn::Add(
                        total, hn::Load(D(), part.get() + row * layer.outputs + o * block + p));
                }
                return total;
            },
            [&](V v, auto p, auto o, auto left)
                HWY_ATTR { storeUpTo(v, job.y + (row + p) * layer.outputs + o, left); });
    });
}

/// The gradient of the outputs, both as rows and as blocks.
struct Upstream {
    explicit Upstream(const SplineBackward<float>& job)
        : width(paddedToLanes<float>(job.layer.outputs)),
          rows(hwy::AllocateAligned<float>((job.rows + 1) * width)),
          blocks(blocksFor(job.layer, job.rows))
    {
        const std::ptrdiff_t outputs = job.layer.outputs;
        forBlocks(job.rows, [&](std::ptrdiff_t row, int count) HWY_ATTR {
            transpose(
                count, outputs,
                [&](auto p, auto o, auto left) HWY_ATTR {
                    const V v = loadUpTo(job.gradY + (row + p) * outputs + o, left);
                    hn::Store(v, D(), rows.get() + (row + p) * width + o);
                    return v;
                },
                [&](V v, auto o, auto p, auto)
                    HWY_ATTR { hn::Store(v, D(), blocks.get() + row * outputs + o * block + p); });
        });
    }

    std::ptrdiff_t width;
    Memory rows;
    Memory blocks;
};

template <bool WithGradX>
void backwardInputs(const SplineBackward<float>& job, const Upstream& upstream,
                    std::ptrdiff_t begin, std::ptrdiff_t end)
{
    const auto& layer = job.layer;
    Group group(layer);
    Rows<float> gradEdges(group.capacity * group.each, layer.outputs);
    HWY_ALIGN float gradFeatures[mostFeatures * block];
    for (auto first = begin; first < end; first += group.capacity) {
        const auto members = std::min<std::ptrdiff_t>(group.capacity, end - first);
        const auto features = members * group.each;
        for (int m = 0; WithGradX && m < members; ++m) {
            group.rowsIn(group.edges, m).fill(first + m);
        }
        forBlocks(job.rows, [&](std::ptrdiff_t row, int count) HWY_ATTR {
            if constexpr (WithGradX) {
                Product<float>{group.edges[0],
                               upstream.width,
                               1,
                               upstream.blocks.get() + row * layer.outputs,
                               gradFeatures,
                               features,
                               layer.outputs,
                               block}
                    .run(paddedToLanes<float>(count));
            }
            for (std::ptrdiff_t m = 0; m < members; ++m) {
                group.expand<WithGradX>(job.x + row * layer.inputs, first + m, m, count);
                if constexpr (WithGradX) {
                    group.passToInput(gradFeatures + m * group.each * block, count,
                                      job.gradX + row * layer.inputs + first + m);
                }
            }
            Product<float>{
                group.features, block,    1,     upstream.rows.get() + row * upstream.width,
                gradEdges[0],   features, count, upstream.width,
                row > 0}
                .run();
        });
        for (int m = 0; m < members; ++m) {
            group.rowsIn(gradEdges, m).passGradient(first + m, job);
        }
    }
}

void backward(const SplineBackward<float>& job)
{
    const Upstream upstream(job);
    parallelParts(job.layer.inputs, partsFor(job.layer, job.rows), [&](int, auto begin, auto end) {
        (job.gradX != nullptr ? backwardInputs<true> : backwardInputs<false>)(job, upstream, begin,
                                                                              end);
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void coarseSplineForward(const SplineForward<float>& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(job);
}

void coarseSplineBackward(const SplineBackward<float>& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(job);
}

} // namespace vitrine
#endif
