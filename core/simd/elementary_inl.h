// Each kernel that needs this includes it once for each target.
#if defined(VITRINE_ELEMENTARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_ELEMENTARY_INL_H
#undef VITRINE_ELEMENTARY_INL_H
#else
#define VITRINE_ELEMENTARY_INL_H
#endif

#include "core/simd/simd_inl.h"

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

/// Elementary functions on vectors of T. Highway's give arbitrary values outside their domains, so
/// these make that NaN.
template <class T>
struct Elementary {
    using D = hn::ScalableTag<T>;
    using V = hn::Vec<D>;

    static HWY_INLINE V all(double value) { return hn::Set(D(), static_cast<T>(value)); }

    static HWY_INLINE V where(hn::Mask<D> defined, V value)
    {
        return hn::IfThenElse(defined, value, hn::NaN(D()));
    }

    static HWY_INLINE V exp(V x)
    {
        constexpr double limit = sizeof(T) == sizeof(float) ? 80 : 600;
        return where(hn::Lt(x, all(limit)), hn::Exp(D(), hn::Max(x, all(-limit))));
    }

    static HWY_INLINE V log(V x)
    {
        return where(hn::And(hn::Gt(x, all(0)), hn::IsFinite(x)), hn::Log(D(), x));
    }

    static HWY_INLINE V sin(V x) { return where(hn::Lt(hn::Abs(x), all(1e4)), hn::Sin(D(), x)); }
    static HWY_INLINE V cos(V x) { return where(hn::Lt(hn::Abs(x), all(1e4)), hn::Cos(D(), x)); }

    /// x^p for p a whole number or a half.
    static HWY_INLINE V simplePower(V x, double p)
    {
        const int whole = static_cast<int>(std::abs(p));
        V result = std::abs(p) > whole ? hn::Sqrt(x) : all(1);
        for (int i = 0; i < whole; ++i) {
            result = hn::Mul(result, x);
        }
        return p < 0 ? hn::Div(all(1), result) : result;
    }
};

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
