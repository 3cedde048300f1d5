// What the SIMD kernels share. Each of them includes it once for each target.
#if defined(VITRINE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_SIMD_INL_H
#undef VITRINE_SIMD_INL_H
#else
#define VITRINE_SIMD_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
constexpr int lanes()
{
    return static_cast<int>(hn::MaxLanes(hn::ScalableTag<T>()));
}

template <class T>
constexpr int paddedToLanes(int count)
{
    return (count + lanes<T>() - 1) / lanes<T>() * lanes<T>();
}

template <class V, class T>
HWY_INLINE void addTo(T* target, V amount)
{
    const hn::DFromV<V> d;
    hn::Store(hn::Add(hn::Load(d, target), amount), d, target);
}

template <class V>
HWY_INLINE V sigmoid(V x)
{
    const hn::DFromV<V> d;
    const V one = hn::Set(d, 1);
    const V limit = hn::Set(d, 80); // keeps the exponential finite in float
    return hn::Div(one, hn::Add(one, hn::Exp(d, hn::Clamp(hn::Neg(x), hn::Neg(limit), limit))));
}

/// The derivative of x · gate, where gate = sigmoid(x).
template <class V>
HWY_INLINE V siluSlope(V x, V gate)
{
    const V one = hn::Set(hn::DFromV<V>(), 1);
    return hn::Mul(gate, hn::MulAdd(x, hn::Sub(one, gate), one));
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
