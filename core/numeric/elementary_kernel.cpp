#include "core/numeric/elementary_kernel.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/elementary_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<double>;
using V = hn::Vec<D>;

/// Highway's functions hold for arguments up to `limit` in size, and `plain` takes the rest.
template <class Fast>
HWY_INLINE void apply(const double* x, double* out, int count, double limit, Fast fast,
                      double (*plain)(double))
{
    for (int first = 0; first < count; first += lanes<double>()) {
        const int size = std::min(lanes<double>(), count - first);
        const V some = hn::LoadN(D(), x + first, size);
        hn::StoreN(fast(some), D(), out + first, size);
        if (!hn::AllTrue(D(), hn::Lt(hn::Abs(some), hn::Set(D(), limit)))) {
            std::transform(x + first, x + first + size, out + first, plain);
        }
    }
}

void exponentialsOf(const double* x, double* out, int count)
{
    apply(
        x, out, count, 700, [](V v) HWY_ATTR { return hn::Exp(D(), v); },
        [](double v) { return v < -746 ? 0 : std::exp(v); });
}

void sinesOf(const double* x, double* out, int count)
{
    apply(x, out, count, 39'000, [](V v) HWY_ATTR { return hn::Sin(D(), v); }, std::sin);
}

void cosinesOf(const double* x, double* out, int count)
{
    apply(x, out, count, 39'000, [](V v) HWY_ATTR { return hn::Cos(D(), v); }, std::cos);
}

double dotOf(const double* a, const double* b, int count)
{
    V sum = hn::Zero(D());
    for (int first = 0; first < count; first += lanes<double>()) {
        const int size = std::min(lanes<double>(), count - first);
        sum = hn::MulAdd(hn::LoadN(D(), a + first, size), hn::LoadN(D(), b + first, size), sum);
    }
    return hn::ReduceSum(D(), sum);
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

HWY_EXPORT(exponentialsOf);
HWY_EXPORT(sinesOf);
HWY_EXPORT(cosinesOf);
HWY_EXPORT(dotOf);

void exponentials(const double* x, double* out, int count)
{
    HWY_DYNAMIC_DISPATCH(exponentialsOf)(x, out, count);
}

void sines(const double* x, double* out, int count)
{
    HWY_DYNAMIC_DISPATCH(sinesOf)(x, out, count);
}

void cosines(const double* x, double* out, int count)
{
    HWY_DYNAMIC_DISPATCH(cosinesOf)(x, out, count);
}

double dotProduct(const double* a, const double* b, int count)
{
    return HWY_DYNAMIC_DISPATCH(dotOf)(a, b, count);
}

} // namespace vitrine
#endif
