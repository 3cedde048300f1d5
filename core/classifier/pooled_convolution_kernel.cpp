#include "core/classifier/pooled_convolution_kernel.h"

#include "core/base/compute.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/classifier/pooled_convolution_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

constexpr int kernel = PooledConvolution::kernel;
constexpr int stride = PooledConvolution::stride;
constexpr int group = PooledConvolution::filterGroup;
constexpr int corners = 4;

HWY_INLINE V loadAsFloat(const float* from, std::ptrdiff_t count)
{
    return loadUpTo(from, count);
}

HWY_INLINE V loadAsFloat(const std::uint8_t* from, std::size_t count)
{
    const auto bytes = hn::LoadN(hn::Rebind<std::uint8_t, D>(), from, count);
    return hn::ConvertTo(D(), hn::PromoteTo(hn::RebindToSigned<D>(), bytes));
}

HWY_INLINE void storeFromFloat(V values, float* to, std::ptrdiff_t count)
{
    storeUpTo(values, to, count);
}

HWY_INLINE void storeFromFloat(V values, std::uint8_t* to, std::size_t count)
{
    const hn::Rebind<std::uint8_t, D> bytes;
    hn::StoreN(hn::DemoteTo(bytes, hn::NearestInt(values)), bytes, to, count);
}

/// Up to n images, transposed so that each pixel is one vector.
class Block {
public:
    explicit Block(const PooledConvolution& job)
        : m_job(job), m_outputs(job.filters * job.height * job.width),
          m_pixels(job.input.size() * n), m_values(m_outputs * n), m_winners(m_outputs * n)
    {
    }

    void load(std::ptrdiff_t index)
    {
        m_first = index * n;
        m_count = std::min(n, m_job.images - m_first);
        toLanes(m_job.pixels, m_job.input.size(), m_pixels, 1.0F / 255);
    }

    void forward(const float* weight, const float* bias, float* out, std::uint8_t* winners)
    {
        for (int f = 0; f < m_job.filters; f += group) {
            for (int cell = 0; cell < cells(); ++cell) {
                forwardCell(weight, bias, f, cell);
            }
        }
        fromLanes(m_values, out);
        fromLanes(m_winners, winners);
    }

    /// Adds to sums: one vector for each weight, then one for each bias.
    void backward(const float* gradOut, const std::uint8_t* winners, float* sums)
    {
        toLanes(gradOut, m_outputs, m_values, 1);
        toLanes(winners, m_outputs, m_winners, 1);
        for (int f = 0; f < m_job.filters; ++f) {
            for (int c = 0; c < m_job.input.channels; ++c) {
                backwardPlane(f, c, sums + (f * taps() + c * kernel * kernel) * n,
                              c == 0 ? sums + (m_job.filters * taps() + f) * n : nullptr);
            }
        }
    }

private:
    int cells() const { return m_job.height * m_job.width; }
    int taps() const { return m_job.input.channels * kernel * kernel; }

    const float* window(int channel, int cell, int corner) const
    {
        const int y = stride * (2 * (cell / m_job.width) + corner / 2);
        const int x = stride * (2 * (cell % m_job.width) + corner % 2);
        return m_pixels.data() + ((channel * m_job.input.height + y) * m_job.input.width + x) * n;
    }

    template <class T>
    void toLanes(const T* source, std::ptrdiff_t size, Buffer& target, float scale) const
    {
        source += m_first * size;
        transpose(
            m_count, size,
            [&](auto image, auto i, auto left) HWY_ATTR {
                return hn::Mul(loadAsFloat(source + image * size + i, left), hn::Set(D(), scale));
            },
            [&](V v, auto i, auto, auto) HWY_ATTR { hn::Store(v, D(), target.data() + i * n); });
    }

    template <class T>
    void fromLanes(const Buffer& source, T* target) const
    {
        target += m_first * m_outputs;
        transpose(
            m_outputs, m_count,
            [&](auto i, auto, auto) HWY_ATTR { return hn::Load(D(), source.data() + i * n); },
            [&](V v, auto image, auto i, auto left)
                HWY_ATTR { storeFromFloat(v, target + image * m_outputs + i, left); });
    }

    HWY_INLINE void forwardCell(const float* weight, const float* bias, int first, int cell)
    {
        V sums[group][corners];
        for (int f = 0; f < group; ++f) {
            std::fill_n(sums[f], corners, hn::Set(D(), bias[first + f]));
        }
        const auto row = m_job.input.width * n;
        const int filterSize = taps();
        weight += first * filterSize;
        for (int c = 0; c < m_job.input.channels; ++c) {
            const float* line = window(c, cell, 0);
            for (int y = 0; y < kernel; ++y, line += row) {
                for (int x = 0; x < kernel; ++x, ++weight) {
                    HWY_UNROLL(4)
                    for (int k = 0; k < corners; ++k) {
                        const V pixel =
                            hn::Load(D(), line + x * n + stride * (k / 2 * row + k % 2 * n));
                        HWY_UNROLL(4)
                        for (int f = 0; f < group; ++f) {
                            sums[f][k] =
                                hn::MulAdd(pixel, hn::Set(D(), weight[f * filterSize]), sums[f][k]);
                        }
                    }
                }
            }
        }
        HWY_UNROLL(4)
        for (int f = 0; f < group; ++f) {
            V best = hn::Zero(D());
            V winner = hn::Set(D(), corners);
            HWY_UNROLL(4)
            for (int k = 0; k < corners; ++k) {
                const auto holds = hn::Le(sums[f][k], best); // false for NaN, which so gets through
                best = hn::IfThenElse(holds, best, sums[f][k]);
                winner = hn::IfThenElse(holds, winner, hn::Set(D(), static_cast<float>(k)));
            }
            hn::Store(best, D(), m_values.data() + ((first + f) * cells() + cell) * n);
            hn::Store(winner, D(), m_winners.data() + ((first + f) * cells() + cell) * n);
        }
    }

    void backwardPlane(int filter, int channel, float* weightSums, float* biasSum) const
    {
        const auto row = m_job.input.width * n;
        V sums[kernel * kernel];
        std::fill_n(sums, kernel * kernel, hn::Zero(D()));
        V total = hn::Zero(D());
        for (int cell = 0; cell < cells(); ++cell) {
            const auto place = (filter * cells() + cell) * n;
            const V winner = hn::Load(D(), m_winners.data() + place);
            for (int k = 0; k < corners; ++k) {
                const V grad =
                    hn::IfThenElseZero(hn::Eq(winner, hn::Set(D(), static_cast<float>(k))),
                                       hn::Load(D(), m_values.data() + place));
                total = hn::Add(total, grad);
                const float* corner = window(channel, cell, k);
                HWY_UNROLL(25)
                for (int tap = 0; tap < kernel * kernel; ++tap) {
                    const V pixel = hn::Load(D(), corner + tap / kernel * row + tap % kernel * n);
                    sums[tap] = hn::MulAdd(grad, pixel, sums[tap]);
                }
            }
        }
        HWY_UNROLL(25)
        for (int tap = 0; tap < kernel * kernel; ++tap) {
            addTo(weightSums + tap * n, sums[tap]);
        }
        if (biasSum != nullptr) {
            addTo(biasSum, total);
        }
    }

    const PooledConvolution& m_job;
    std::ptrdiff_t m_outputs;
    std::ptrdiff_t m_first = 0;
    std::ptrdiff_t m_count = 0;
    Buffer m_pixels;
    Buffer m_values;
    Buffer m_winners;
};

std::int64_t blocksIn(const PooledConvolution& job)
{
    return (job.images + n - 1) / n;
}

void forward(const PooledConvolution& job, const float* weight, const float* bias, float* out,
             std::uint8_t* winners)
{
    parallelFor(blocksIn(job), 1, [&](std::int64_t begin, std::int64_t end) {
        Block block(job);
        for (auto index = begin; index < end; ++index) {
            block.load(index);
            block.forward(weight, bias, out, winners);
        }
    });
}

void backward(const PooledConvolution& job, const float* gradOut, const std::uint8_t* winners,
              float* gradWeight, float* gradBias)
{
    const int weights = job.filters * job.input.channels * kernel * kernel;
    std::vector sums(threadCount(), Buffer((weights + job.filters) * n));
    parallelParts(blocksIn(job), threadCount(),
                  [&](int part, std::int64_t begin, std::int64_t end) {
                      Block block(job);
                      for (auto index = begin; index < end; ++index) {
                          block.load(index);
                          block.backward(gradOut, winners, sums[part].data());
                      }
                  });
    for (int i = 0; i < weights + job.filters; ++i) {
        V total = hn::Zero(D());
        for (const auto& part : sums) {
            total = hn::Add(total, hn::Load(D(), part.data() + i * n));
        }
        (i < weights ? gradWeight[i] : gradBias[i - weights]) = hn::ReduceSum(D(), total);
    }
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void pooledConvolutionForward(const PooledConvolution& job, const float* weight, const float* bias,
                              float* out, std::uint8_t* winners)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(job, weight, bias, out, winners);
}

void pooledConvolutionBackward(const PooledConvolution& job, const float* gradOut,
                               const std::uint8_t* winners, float* gradWeight, float* gradBias)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(job, gradOut, winners, gradWeight, gradBias);
}

} // namespace vitrine
#endif
