// What the float kernels share. Each of them includes it once for each target.
#if defined(VITRINE_FLOAT_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_FLOAT_SIMD_INL_H
#undef VITRINE_FLOAT_SIMD_INL_H
#else
#define VITRINE_FLOAT_SIMD_INL_H
#endif

#include "core/simd/simd_inl.h"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
using Buffer = hwy::AlignedVector<float>;

/// The floats in a vector.
constexpr std::ptrdiff_t n = lanes<float>();

/// The first `count` floats, or a whole vector of them if there are more; the rest are zero.
HWY_INLINE V loadUpTo(const float* from, std::ptrdiff_t count)
{
    return HWY_LIKELY(count >= n) ? hn::LoadU(D(), from) : hn::LoadN(D(), from, count);
}

HWY_INLINE void storeUpTo(V values, float* to, std::ptrdiff_t count)
{
    HWY_LIKELY(count >= n) ? hn::StoreU(values, D(), to) : hn::StoreN(values, D(), to, count);
}

/// Transposes a rows × columns array in n × n tiles. load(row, column, columns left) gives part of
/// a row; store(values, column, row, rows left) takes part of a column.
template <class Load, class Store>
HWY_INLINE void transpose(std::ptrdiff_t rows, std::ptrdiff_t columns, Load load, Store store)
{
    for (std::ptrdiff_t top = 0; top < rows; top += n) {
        for (std::ptrdiff_t left = 0; left < columns; left += n) {
            V tile[n];
            HWY_UNROLL(16)
            for (int r = 0; r < n; ++r) {
                tile[r] = top + r < rows ? load(top + r, left, columns - left) : hn::Zero(D());
            }
            // Dealing the lanes out in twos, log₂ n times over, swaps the row and column indices.
            HWY_UNROLL(4)
            for (int round = 0; (1 << round) < n; ++round) {
                V dealt[n];
                HWY_UNROLL(8)
                for (int r = 0; r < n / 2; ++r) {
                    dealt[r] = hn::ConcatEven(D(), tile[2 * r + 1], tile[2 * r]);
                    dealt[r + n / 2] = hn::ConcatOdd(D(), tile[2 * r + 1], tile[2 * r]);
                }
                std::copy_n(dealt, n, tile);
            }
            HWY_UNROLL(16)
            for (int c = 0; c < n; ++c) {
                if (left + c < columns) {
                    store(tile[c], left + c, top, rows - top);
                }
            }
        }
    }
}

/// `to` becomes the transpose of `from`, which is [rows, columns].
inline void transposeMatrix(const float* from, std::ptrdiff_t rows, std::ptrdiff_t columns,
                            float* to)
{
    transpose(
        rows, columns,
        [&](auto r, auto c, auto left) HWY_ATTR { return loadUpTo(from + r * columns + c, left); },
        [&](V v, auto c, auto r, auto left) HWY_ATTR { storeUpTo(v, to + c * rows + r, left); });
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
