#include "core/nn/product_kernel.h"

#include "core/base/compute.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/product_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"
#include "core/simd/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

hwy::AlignedFreeUniquePtr<float[]> packedB(const SmallProduct& job, std::ptrdiff_t width)
{
    auto packed = hwy::AllocateAligned<float>(job.depth * width);
    const auto store = [&](V v, auto k, auto column, auto)
                           HWY_ATTR { hn::Store(v, D(), packed.get() + k * width + column); };
    if (job.bTransposed) {
        transpose(
            job.columns, job.depth,
            [&](auto column, auto k, auto left)
                HWY_ATTR { return loadUpTo(job.b + column * job.depth + k, left); },
            store);
        return packed;
    }
    for (std::ptrdiff_t k = 0; k < job.depth; ++k) {
        for (std::ptrdiff_t column = 0; column < width; column += n) {
            store(loadUpTo(job.b + k * job.columns + column, job.columns - column), k, column, 0);
        }
    }
    return packed;
}

void multiply(const SmallProduct& job)
{
    constexpr std::ptrdiff_t rowsAtOnce = 48;
    constexpr std::ptrdiff_t depthAtOnce = 128;
    constexpr std::ptrdiff_t productsPerThread = 500'000;

    // Product needs the rows of B and C to be whole vectors.
    const std::ptrdiff_t width = paddedToLanes<float>(static_cast<int>(job.columns));
    const bool ragged = width != job.columns;
    const auto packed = job.bTransposed || ragged ? packedB(job, width) : nullptr;
    const float* b = packed ? packed.get() : job.b;
    const auto rowStride = job.aTransposed ? 1 : job.depth;
    const auto depthStride = job.aTransposed ? job.rows : 1;
    const auto grain = 1 + productsPerThread / (job.depth * width);
    parallelFor(job.rows, grain, [&](std::int64_t begin, std::int64_t end) {
        Buffer padded(ragged ? rowsAtOnce * width : 0);
        for (auto row = begin; row < end; row += rowsAtOnce) {
            const auto count = std::min(rowsAtOnce, end - row);
            float* c = ragged ? padded.data() : job.c + row * width;
            for (std::ptrdiff_t r = 0; r < count && job.bias != nullptr; ++r) {
                std::copy_n(job.bias, job.columns, c + r * width);
            }
            for (std::ptrdiff_t k = 0; k < job.depth; k += depthAtOnce) {
                Product<float>{job.a + row * rowStride + k * depthStride,
                               rowStride,
                               depthStride,
                               b + k * width,
                               c,
                               count,
                               std::min(depthAtOnce, job.depth - k),
                               width,
                               k > 0 || job.bias != nullptr}
                    .run();
            }
            for (std::ptrdiff_t r = 0; r < count && ragged; ++r) {
                std::copy_n(c + r * width, job.columns, job.c + (row + r) * job.columns);
            }
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void multiplySmall(const SmallProduct& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply)(job);
}

} // namespace vitrine
#endif
