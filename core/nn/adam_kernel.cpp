#include "core/nn/adam_kernel.h"

#include "core/base/compute.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/adam_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

void apply(const AdamUpdate& update, std::ptrdiff_t count, const float* gradient, float* first,
           float* second, float* weights)
{
    constexpr int valuesPerThread = 16'384;
    parallelFor(count, valuesPerThread, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        for (auto i = begin; i < end; i += n) {
            const auto moved = [&](float* moment, float share, V towards) HWY_ATTR {
                const V kept = hn::Mul(hn::Set(D(), 1 - share), loadUpTo(moment + i, end - i));
                const V now = hn::MulAdd(hn::Set(D(), share), towards, kept);
                storeUpTo(now, moment + i, end - i);
                return now;
            };
            const V g = loadUpTo(gradient + i, end - i);
            const V m = moved(first, update.firstShare, g);
            const V v = moved(second, update.secondShare, hn::Mul(g, g));
            const V size =
                hn::MulAdd(hn::Sqrt(v), hn::Set(D(), update.gain), hn::Set(D(), update.epsilon));
            storeUpTo(hn::NegMulAdd(hn::Set(D(), update.rate), hn::Div(m, size),
                                    loadUpTo(weights + i, end - i)),
                      weights + i, end - i);
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void applyAdam(const AdamUpdate& update, std::ptrdiff_t count, const float* gradient, float* first,
               float* second, float* weights)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(apply)(update, count, gradient, first, second, weights);
}

} // namespace vitrine
#endif
