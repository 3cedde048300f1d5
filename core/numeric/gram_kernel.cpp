#include "core/numeric/gram_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/gram_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

void addUpperTriangle(const Matrix& block, Matrix& sums)
{
    // A strip of columns stays in the cache while every row above its end is multiplied with it.
    constexpr std::ptrdiff_t strip = 32;
    const std::ptrdiff_t width = block.columns;
    for (std::ptrdiff_t left = 0; left < width; left += strip) {
        const auto columns = std::min(strip, width - left);
        Product<double>{
            block.row(0), 1,     width, block.row(0) + left, sums.row(0) + left, left + columns,
            block.rows,   width, true}
            .run(columns);
    }
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {
namespace {

int paddedWidth(int columns)
{
    constexpr int widestVector = 8;
    return (columns + widestVector - 1) / widestVector * widestVector;
}

} // namespace

GramSum::GramSum(int columns)
    : m_columns(columns), m_sums(paddedWidth(columns), paddedWidth(columns))
{
}

void GramSum::add(const Matrix& block)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(addUpperTriangle)(block, m_sums);
}

void GramSum::add(const GramSum& other)
{
    std::ranges::transform(m_sums.values, other.m_sums.values, m_sums.values.begin(), std::plus());
}

Matrix GramSum::result() const
{
    Matrix whole(m_columns, m_columns);
    for (int r = 0; r < m_columns; ++r) {
        for (int c = r; c < m_columns; ++c) {
            whole(r, c) = whole(c, r) = m_sums(r, c);
        }
    }
    return whole;
}

} // namespace vitrine
#endif
