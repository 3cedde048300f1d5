// The SIMD evaluation of one input's basis. spline_kernel.cpp includes it once for each target.
#if defined(VITRINE_SPLINE_BASIS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_SPLINE_BASIS_INL_H
#undef VITRINE_SPLINE_BASIS_INL_H
#else
#define VITRINE_SPLINE_BASIS_INL_H
#endif

#include "core/kan/spline_shape.h"
#include "core/simd/simd_inl.h"

#include <algorithm>
#include <type_traits>
#include <vector>

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

using Cubic = std::integral_constant<int, 3>;

/// The live basis functions of one input at a block of points, one point to a lane.
/// `Order` is int, or an integral constant that lets the compiler unroll every loop.
template <class T, class Order>
class BasisBlock {
    using D = hn::ScalableTag<T>;
    using V = hn::Vec<D>;
    using DI = hn::RebindToSigned<D>;
    using Index = hn::TFromD<DI>;

public:
    static constexpr int capacity = 256;

    /// Cell c of the padded grid has the live functions c - order .. c.
    HWY_ALIGN Index cell[capacity];
    /// The live functions, then the base function.
    HWY_ALIGN T value[maxSplineOrder + 2][capacity];
    HWY_ALIGN T slope[maxSplineOrder + 2][capacity];

    BasisBlock(const SplineShape& shape, Order order)
        : m_shape(shape), m_order(order), m_knots(shape.knots() + 4 * order + 2 * lanes<T>())
    {
    }

    /// The recurrence reads `order` knots beyond the padded grid, so twice that many are added.
    void setKnots(const T* knots)
    {
        const int last = m_shape.intervals;
        const T spacing = (knots[last] - knots[0]) / static_cast<T>(last);
        T* inner = m_knots.data() + 2 * m_order;
        std::copy_n(knots, last + 1, inner);
        for (int i = 1; i <= 2 * m_order; ++i) {
            inner[-i] = inner[1 - i] - spacing;
            inner[last + i] = inner[last + i - 1] + spacing;
        }
    }

    template <bool WithSlopes>
    void evaluate(const T* x, std::ptrdiff_t stride, int count)
    {
        for (int p = 0; p < count; ++p) {
            m_x[p] = x[p * stride];
        }
        std::fill(m_x + count, m_x + paddedToLanes<T>(count), T(0));
        for (int p = 0; p < count; p += lanes<T>()) {
            evaluateSplines<WithSlopes>(p);
        }
        for (int p = 0; p < count; p += lanes<T>()) {
            evaluateBase<WithSlopes>(p);
        }
    }

private:
    HWY_INLINE V knotsAt(int offset, hn::Vec<DI> cells) const
    {
        const D d;
        const T* table = m_knots.data() + offset;
        if (m_shape.intervals + 2 * m_order > 2 * lanes<T>()) {
            return hn::GatherIndex(d, table, cells);
        }
        return hn::TwoTablesLookupLanes(d, hn::LoadU(d, table), hn::LoadU(d, table + lanes<T>()),
                                        hn::IndicesFromVec(d, cells));
    }

    /// De Boor's triangle (Piegl and Tiller, The NURBS Book, algorithm A2.2).
    template <bool WithSlopes>
    HWY_INLINE void evaluateSplines(int p)
    {
        const D d;
        const DI di;
        const int k = m_order;
        const bool linearTails = m_shape.tails == Tails::Linear;
        const T* padded = m_knots.data() + k;
        const int firstCell = linearTails ? k : 0;
        const int endCell = m_shape.intervals + (linearTails ? k : 2 * k);
        const V low = hn::Set(d, padded[firstCell]);
        const V high = hn::Set(d, padded[endCell]);
        const V x = hn::Load(d, m_x + p);
        const V at = hn::Clamp(x, low, high);

        auto cells = hn::Set(di, firstCell);
        for (int c = firstCell + 1; c < endCell; ++c) {
            const auto passed = hn::RebindMask(di, hn::Ge(at, hn::Set(d, padded[c])));
            cells = hn::MaskedAddOr(cells, passed, cells, hn::Set(di, 1));
        }
        hn::Store(cells, di, cell + p);

        V knots[2 * maxSplineOrder];
        HWY_UNROLL(6)
        for (int m = 0; m < 2 * k; ++m) {
            knots[m] = knotsAt(m + 1, cells);
        }
        V values[maxSplineOrder + 1];
        V shares[maxSplineOrder + 2];
        values[0] = hn::Set(d, 1);
        shares[0] = shares[k + 1] = hn::Zero(d);
        HWY_UNROLL(3)
        for (int degree = 1; degree <= k; ++degree) {
            V carried = hn::Zero(d);
            HWY_UNROLL(3)
            for (int r = 0; r < degree; ++r) {
                const V left = knots[k + r - degree];
                const V right = knots[k + r];
                const V share = shares[r + 1] = hn::Div(values[r], hn::Sub(right, left));
                values[r] = hn::MulAdd(hn::Sub(right, at), share, carried);
                carried = hn::Mul(hn::Sub(at, left), share);
            }
            values[degree] = carried;
        }

        const auto inside = hn::And(hn::Ge(x, low), hn::Lt(x, high));
        HWY_UNROLL(4)
        for (int r = 0; r <= k; ++r) {
            const V rise =
                hn::Mul(hn::Set(d, static_cast<T>(k)), hn::Sub(shares[r], shares[r + 1]));
            hn::Store(linearTails ? hn::MulAdd(rise, hn::Sub(x, at), values[r])
                                  : hn::IfThenElseZero(inside, values[r]),
                      d, value[r] + p);
            if constexpr (WithSlopes) {
                hn::Store(linearTails ? rise : hn::IfThenElseZero(inside, rise), d, slope[r] + p);
            }
        }
    }

    template <bool WithSlopes>
    HWY_INLINE void evaluateBase(int p)
    {
        const D d;
        const V x = hn::Load(d, m_x + p);
        // Each base function is x times a gate, and a constant gate of 0 or 1 has no slope.
        const V gate = m_shape.base == BaseFunction::Silu
                           ? sigmoid(x)
                           : hn::Set(d, m_shape.base == BaseFunction::Identity ? 1 : 0);
        hn::Store(hn::Mul(x, gate), d, value[m_order + 1] + p);
        if constexpr (WithSlopes) {
            hn::Store(siluSlope(x, gate), d, slope[m_order + 1] + p);
        }
    }

    SplineShape m_shape;
    Order m_order;
    std::vector<T> m_knots;
    HWY_ALIGN T m_x[capacity];
};

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
