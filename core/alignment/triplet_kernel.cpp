#include "core/alignment/triplet_kernel.h"

#include "core/base/compute.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/alignment/triplet_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

/// Calls body(offsets of the three rows, their values, floats left) along one triplet's rows.
template <class Body>
HWY_INLINE void alongRows(const TripletRows& rows, std::ptrdiff_t triplet, Body body)
{
    const auto* places = rows.places + 3 * triplet;
    for (std::ptrdiff_t c = 0; c < rows.width; c += n) {
        const std::array at{places[0] * rows.width + c, places[1] * rows.width + c,
                            places[2] * rows.width + c};
        const auto left = rows.width - c;
        body(at, loadUpTo(rows.x + at[0], left), loadUpTo(rows.x + at[1], left),
             loadUpTo(rows.x + at[2], left), left);
    }
}

void forward(const TripletRows& rows, float* similarities)
{
    parallelFor(rows.count, 1024, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        for (auto t = begin; t < end; ++t) {
            V sums[3] = {hn::Zero(D()), hn::Zero(D()), hn::Zero(D())};
            alongRows(rows, t, [&](const auto&, V a, V b, V c, auto) HWY_ATTR {
                sums[0] = hn::MulAdd(a, b, sums[0]);
                sums[1] = hn::MulAdd(a, c, sums[1]);
                sums[2] = hn::MulAdd(b, c, sums[2]);
            });
            for (int pair = 0; pair < 3; ++pair) {
                similarities[3 * t + pair] = hn::ReduceSum(D(), sums[pair]);
            }
        }
    });
}

/// On one thread, since triplets share rows.
void backward(const TripletRows& rows, const float* gradSimilarities, float* gradX)
{
    for (std::ptrdiff_t t = 0; t < rows.count; ++t) {
        const V ab = hn::Set(D(), gradSimilarities[3 * t]);
        const V ac = hn::Set(D(), gradSimilarities[3 * t + 1]);
        const V bc = hn::Set(D(), gradSimilarities[3 * t + 2]);
        alongRows(rows, t, [&](const auto& at, V a, V b, V c, auto left) HWY_ATTR {
            const auto add = [&](float* to, V amount) HWY_ATTR {
                storeUpTo(hn::Add(loadUpTo(to, left), amount), to, left);
            };
            add(gradX + at[0], hn::MulAdd(ab, b, hn::Mul(ac, c)));
            add(gradX + at[1], hn::MulAdd(ab, a, hn::Mul(bc, c)));
            add(gradX + at[2], hn::MulAdd(ac, a, hn::Mul(bc, b)));
        });
    }
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void tripletForward(const TripletRows& rows, float* similarities)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(rows, similarities);
}

void tripletBackward(const TripletRows& rows, const float* gradSimilarities, float* gradX)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(rows, gradSimilarities, gradX);
}

} // namespace vitrine
#endif
