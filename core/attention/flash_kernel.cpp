#include "core/attention/flash_kernel.h"

#include "core/base/compute.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/attention/flash_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"
#include "core/simd/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

constexpr std::ptrdiff_t width = 4 * n;
constexpr std::ptrdiff_t keysAtOnce = 72;

/// Each query has a lane of its own, so the softmax never crosses lanes and any head size fits.
class QueryBlock {
public:
    explicit QueryBlock(const FlashAttention& job)
        : m_job(job), m_queries(job.size * width), m_output(job.size * width),
          m_scores(keysAtOnce * width), m_highest(width), m_total(width)
    {
    }

    /// `head` counts over the whole batch.
    void run(std::ptrdiff_t head, std::ptrdiff_t first)
    {
        const auto size = m_job.size;
        const auto count = std::min(width, m_job.queries - first);
        const auto stride = m_job.heads * size;
        const auto corner =
            (head / m_job.heads * m_job.queries + first) * stride + head % m_job.heads * size;
        const V scale = hn::Set(D(), 1 / std::sqrt(static_cast<float>(size)));
        transpose(
            count, size,
            [&](auto r, auto c, auto left)
                HWY_ATTR { return loadUpTo(m_job.q + corner + r * stride + c, left); },
            [&](V v, auto c, auto r, auto)
                HWY_ATTR { hn::Store(hn::Mul(v, scale), D(), &m_queries[c * width + r]); });
        std::ranges::fill(m_output, 0.0F);
        std::ranges::fill(m_total, 0.0F);
        std::ranges::fill(m_highest, -1e30F);

        for (std::ptrdiff_t key = 0; key < m_job.keys; key += keysAtOnce) {
            const auto keys = std::min(keysAtOnce, m_job.keys - key);
            const auto place = (head * m_job.keys + key) * size;
            Product<float>{m_job.k + place, size, 1,    m_queries.data(),
                           m_scores.data(), keys, size, width}
                .run(paddedToLanes<float>(static_cast<int>(count)));
            for (std::ptrdiff_t lane = 0; lane < count; lane += n) {
                exponentiate(keys, lane);
            }
            Product<float>{m_job.v + place, 1,   size, m_scores.data(), m_output.data(), size, keys,
                           width,           true}
                .run(paddedToLanes<float>(static_cast<int>(count)));
        }
        transpose(
            size, count,
            [&](auto c, auto r, auto) HWY_ATTR {
                return hn::Div(hn::Load(D(), &m_output[c * width + r]), hn::Load(D(), &m_total[r]));
            },
            [&](V v, auto r, auto c, auto left)
                HWY_ATTR { storeUpTo(v, m_job.output + corner + r * stride + c, left); });
    }

private:
    /// Turns scores into weights, relative to the highest so far, and rescales what came before.
    void exponentiate(std::ptrdiff_t keys, std::ptrdiff_t lane)
    {
        float* scores = &m_scores[lane];
        const V before = hn::Load(D(), &m_highest[lane]);
        V highest = before;
        for (std::ptrdiff_t key = 0; key < keys; ++key) {
            highest = hn::Max(highest, hn::Load(D(), scores + key * width));
        }
        const V shrink = decay(hn::Sub(before, highest));
        V total = hn::Mul(shrink, hn::Load(D(), &m_total[lane]));
        for (std::ptrdiff_t key = 0; key < keys; ++key) {
            const V weight = decay(hn::Sub(hn::Load(D(), scores + key * width), highest));
            hn::Store(weight, D(), scores + key * width);
            total = hn::Add(total, weight);
        }
        hn::Store(highest, D(), &m_highest[lane]);
        hn::Store(total, D(), &m_total[lane]);
        for (std::ptrdiff_t c = 0; c < m_job.size; ++c) {
            float* sum = &m_output[c * width + lane];
            hn::Store(hn::Mul(shrink, hn::Load(D(), sum)), D(), sum);
        }
    }

    /// exp(x) for x ≤ 0. NaN stays NaN.
    static HWY_INLINE V decay(V x)
    {
        const V least = hn::Set(D(), -80);
        return hn::IfThenElse(hn::IsNaN(x), x, hn::Exp(D(), hn::Max(x, least)));
    }

    const FlashAttention& m_job;
    Buffer m_queries; ///< [size, width]
    Buffer m_output;  ///< [size, width]
    Buffer m_scores;  ///< [keys, width]
    Buffer m_highest;
    Buffer m_total;
};

void attendAll(const FlashAttention& job)
{
    const auto blocks = (job.queries + width - 1) / width;
    parallelFor(job.batch * job.heads * blocks, 1, [&](std::int64_t begin, std::int64_t end) {
        QueryBlock block(job);
        for (auto i = begin; i < end; ++i) {
            block.run(i / blocks, i % blocks * width);
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void attend(const FlashAttention& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(attendAll)(job);
}

} // namespace vitrine
#endif
