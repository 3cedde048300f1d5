// The matrices of Lavin and Gray (2016). winograd_kernel.cpp includes it once for each target.
#if defined(VITRINE_WINOGRAD_TRANSFORMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_WINOGRAD_TRANSFORMS_INL_H
#undef VITRINE_WINOGRAD_TRANSFORMS_INL_H
#else
#define VITRINE_WINOGRAD_TRANSFORMS_INL_H
#endif

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

template <int Size>
struct Line {
    V v[Size];
};

HWY_INLINE Line<4> timesBt(const Line<4>& d)
{
    return {{hn::Sub(d.v[0], d.v[2]), hn::Add(d.v[1], d.v[2]), hn::Sub(d.v[2], d.v[1]),
             hn::Sub(d.v[1], d.v[3])}};
}

HWY_INLINE Line<2> timesAt(const Line<4>& m)
{
    return {{hn::Add(hn::Add(m.v[0], m.v[1]), m.v[2]), hn::Sub(hn::Sub(m.v[1], m.v[2]), m.v[3])}};
}

HWY_INLINE Line<4> timesA(const Line<2>& y)
{
    return {{y.v[0], hn::Add(y.v[0], y.v[1]), hn::Sub(y.v[0], y.v[1]), hn::Neg(y.v[1])}};
}

HWY_INLINE Line<4> timesG(const Line<3>& g)
{
    const V half = hn::Set(D(), 0.5F);
    const V ends = hn::Add(g.v[0], g.v[2]);
    return {{g.v[0], hn::Mul(half, hn::Add(ends, g.v[1])), hn::Mul(half, hn::Sub(ends, g.v[1])),
             g.v[2]}};
}

HWY_INLINE Line<3> timesGt(const Line<4>& u)
{
    const V half = hn::Set(D(), 0.5F);
    const V sum = hn::Mul(half, hn::Add(u.v[1], u.v[2]));
    return {{hn::Add(u.v[0], sum), hn::Mul(half, hn::Sub(u.v[1], u.v[2])), hn::Add(sum, u.v[3])}};
}

// The same for F(4×4, 3×3).

HWY_INLINE V plusTimes(V sum, float factor, V x)
{
    return hn::MulAdd(hn::Set(D(), factor), x, sum);
}

HWY_INLINE Line<6> timesBt(const Line<6>& d)
{
    const V even = plusTimes(d.v[4], -4, d.v[2]);
    const V odd = plusTimes(d.v[3], -4, d.v[1]);
    const V near = hn::Sub(d.v[4], d.v[2]);
    const V far = hn::Sub(d.v[3], d.v[1]);
    return {{plusTimes(plusTimes(d.v[4], -5, d.v[2]), 4, d.v[0]), hn::Add(even, odd),
             hn::Sub(even, odd), plusTimes(near, 2, far), plusTimes(near, -2, far),
             plusTimes(plusTimes(d.v[5], -5, d.v[3]), 4, d.v[1])}};
}

HWY_INLINE Line<4> timesAt(const Line<6>& m)
{
    const V sums[] = {hn::Add(m.v[1], m.v[2]), hn::Add(m.v[3], m.v[4])};
    const V gaps[] = {hn::Sub(m.v[1], m.v[2]), hn::Sub(m.v[3], m.v[4])};
    return {{hn::Add(hn::Add(m.v[0], sums[0]), sums[1]), plusTimes(gaps[0], 2, gaps[1]),
             plusTimes(sums[0], 4, sums[1]), plusTimes(hn::Add(gaps[0], m.v[5]), 8, gaps[1])}};
}

HWY_INLINE Line<6> timesWideG(const Line<3>& g)
{
    const V zero = hn::Zero(D());
    const V ends = plusTimes(zero, -1.0F / 6, hn::Add(g.v[0], g.v[2]));
    const V leaning = plusTimes(plusTimes(zero, 1.0F / 24, g.v[0]), 1.0F / 6, g.v[2]);
    return {{plusTimes(zero, 0.25F, g.v[0]), plusTimes(ends, -1.0F / 6, g.v[1]),
             plusTimes(ends, 1.0F / 6, g.v[1]), plusTimes(leaning, 1.0F / 12, g.v[1]),
             plusTimes(leaning, -1.0F / 12, g.v[1]), g.v[2]}};
}

/// Applies a transform down the columns, then along the rows, of the square that load(y, x) gives.
template <int In, int Out, Line<Out> (*Transform)(const Line<In>&), class Load, class Store>
HWY_INLINE void transformSquare(Load load, Store store)
{
    Line<In> rows[Out];
    HWY_UNROLL(6)
    for (int x = 0; x < In; ++x) {
        Line<In> column;
        HWY_UNROLL(6)
        for (int y = 0; y < In; ++y) {
            column.v[y] = load(y, x);
        }
        const auto turned = Transform(column);
        HWY_UNROLL(6)
        for (int y = 0; y < Out; ++y) {
            rows[y].v[x] = turned.v[y];
        }
    }
    HWY_UNROLL(6)
    for (int y = 0; y < Out; ++y) {
        const auto turned = Transform(rows[y]);
        HWY_UNROLL(6)
        for (int x = 0; x < Out; ++x) {
            store(turned.v[x], y, x);
        }
    }
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
