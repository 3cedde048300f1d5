#include "core/nn/product_kernel.h"

#include "core/base/compute.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/product_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/nn/float_simd_inl.h"
#include "core/nn/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

void multiply(const SmallProduct& job)
{
    constexpr std::ptrdiff_t rowsAtOnce = 48;
    constexpr std::ptrdiff_t depthAtOnce = 128;
    constexpr std::ptrdiff_t productsPerThread = 200'000;

    hwy::AlignedFreeUniquePtr<float[]> turned;
    if (job.bTransposed) {
        turned = hwy::AllocateAligned<float>(job.depth * job.columns);
        transposeMatrix(job.b, job.columns, job.depth, turned.get());
    }
    const float* b = job.bTransposed ? turned.get() : job.b;
    const auto rowStride = job.aTransposed ? 1 : job.depth;
    const auto depthStride = job.aTransposed ? job.rows : 1;
    const auto grain = 1 + productsPerThread / (job.depth * job.columns);
    parallelFor(job.rows, grain, [&](std::int64_t begin, std::int64_t end) {
        for (auto row = begin; row < end; row += rowsAtOnce) {
            const auto count = std::min(rowsAtOnce, end - row);
            float* c = job.c + row * job.columns;
            for (std::ptrdiff_t r = 0; r < count && job.bias != nullptr; ++r) {
                std::copy_n(job.bias, job.columns, c + r * job.columns);
            }
            for (std::ptrdiff_t k = 0; k < job.depth; k += depthAtOnce) {
                Product<float>{job.a + row * rowStride + k * depthStride,
                               rowStride,
                               depthStride,
                               b + k * job.columns,
                               c,
                               count,
                               std::min(depthAtOnce, job.depth - k),
                               job.columns,
                               k > 0 || job.bias != nullptr}
                    .run();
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
