// The matrix product that the kernels share. Each of them includes it once for each target.
#if defined(VITRINE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_PRODUCT_INL_H
#undef VITRINE_PRODUCT_INL_H
#else
#define VITRINE_PRODUCT_INL_H
#endif

#include "core/simd/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

/// C = A B, or C += A B. The rows of B and C are whole vectors, `width` values apart.
template <class T>
struct Product {
    const T* a = nullptr;
    std::ptrdiff_t aRowStride = 0;
    std::ptrdiff_t aColumnStride = 0;
    const T* b = nullptr;
    T* c = nullptr;
    std::ptrdiff_t rows = 0;
    std::ptrdiff_t depth = 0;
    std::ptrdiff_t width = 0;
    bool accumulate = false;

    void run() const { run(width); }

    /// Only the first `columns` columns.
    HWY_NOINLINE void run(std::ptrdiff_t columns) const
    {
        // Tiles are as large as the vector registers allow: 32 with AVX-512, otherwise 16.
        constexpr bool roomy = n * sizeof(T) >= 64;
        std::ptrdiff_t column = 0;
        if constexpr (roomy) {
            for (; column + 4 * n <= columns; column += 4 * n) {
                runColumns<6, 4>(0, column);
            }
        }
        for (; column + 2 * n <= columns; column += 2 * n) {
            runColumns<roomy ? 8 : 6, 2>(0, column);
        }
        if (column < columns) {
            runColumns<8, 1>(0, column);
        }
    }

private:
    static constexpr std::ptrdiff_t n = lanes<T>();

    template <int Rows, int Vectors>
    HWY_INLINE void runColumns(std::ptrdiff_t row, std::ptrdiff_t column) const
    {
        for (; row + Rows <= rows; row += Rows) {
            runTile<Rows, Vectors>(row, column);
        }
        if constexpr (Rows > 1) {
            runColumns<(Rows > 4 ? 4 : Rows / 2), Vectors>(row, column);
        }
    }

    template <int Rows, int Vectors>
    HWY_INLINE void runTile(std::ptrdiff_t row, std::ptrdiff_t column) const
    {
        T* target = c + row * width + column;
        hn::Vec<hn::ScalableTag<T>> sums[Rows * Vectors];
        HWY_UNROLL(24)
        for (int i = 0; i < Rows * Vectors; ++i) {
            sums[i] = accumulate ? hn::LoadU(hn::ScalableTag<T>(),
                                             target + i / Vectors * width + i % Vectors * n)
                                 : hn::Zero(hn::ScalableTag<T>());
        }
        const T* left = a + row * aRowStride;
        const T* right = b + column;
        for (std::ptrdiff_t k = 0; k < depth; ++k, left += aColumnStride, right += width) {
            HWY_UNROLL(24)
            for (int i = 0; i < Rows * Vectors; ++i) {
                sums[i] =
                    hn::MulAdd(hn::Set(hn::ScalableTag<T>(), left[i / Vectors * aRowStride]),
                               hn::LoadU(hn::ScalableTag<T>(), right + i % Vectors * n), sums[i]);
            }
        }
        HWY_UNROLL(24)
        for (int i = 0; i < Rows * Vectors; ++i) {
            hn::StoreU(sums[i], hn::ScalableTag<T>(),
                       target + i / Vectors * width + i % Vectors * n);
        }
    }
};

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
