#include "core/nn/norm_kernel.h"

#include "core/base/compute.h"

#include <cmath>
#include <numeric>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/norm_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

/// A vector's worth of neighbouring channels, down all the pixels of one image.
struct Strip {
    std::ptrdiff_t first = 0;
    std::ptrdiff_t left = 0;

    HWY_INLINE V load(const float* row) const { return loadUpTo(row + first, left); }
    HWY_INLINE void store(V v, float* row) const { storeUpTo(v, row + first, left); }
};

template <class Body>
HWY_INLINE void forStrips(const NormSize& size, Body body)
{
    for (std::ptrdiff_t c = 0; c < size.channels; c += n) {
        body(Strip{c, size.channels - c});
    }
}

/// Replaces each channel's sum over pixels with the mean over its group.
void averageGroups(const NormSize& size, float* sums)
{
    const int members = size.channels / size.groups;
    for (float* group = sums; group < sums + size.channels; group += members) {
        std::fill_n(group, members,
                    std::reduce(group, group + members) /
                        static_cast<float>(members * size.pixels));
    }
}

void forwardImage(const NormSize& size, const float* x, const float* modulation, float* y,
                  float* moments)
{
    const std::ptrdiff_t step = size.channels;
    const auto end = size.pixels * step;
    float* means = moments;
    float* inverses = moments + step;
    forStrips(size, [&](Strip strip) HWY_ATTR {
        V sum = hn::Zero(D());
        for (std::ptrdiff_t p = 0; p < end; p += step) {
            sum = hn::Add(sum, strip.load(x + p));
        }
        strip.store(sum, means);
    });
    averageGroups(size, means);
    forStrips(size, [&](Strip strip) HWY_ATTR {
        const V mean = strip.load(means);
        V sum = hn::Zero(D());
        for (std::ptrdiff_t p = 0; p < end; p += step) {
            const V centred = hn::Sub(strip.load(x + p), mean);
            sum = hn::MulAdd(centred, centred, sum);
        }
        strip.store(sum, inverses);
    });
    averageGroups(size, inverses);
    forStrips(size, [&](Strip strip) HWY_ATTR {
        const V one = hn::Set(D(), 1);
        const V inverse =
            hn::Div(one, hn::Sqrt(hn::Add(strip.load(inverses), hn::Set(D(), groupNormEpsilon))));
        strip.store(inverse, inverses);
        const V gain = hn::Mul(inverse, hn::Add(one, strip.load(modulation)));
        const V offset = hn::NegMulAdd(gain, strip.load(means), strip.load(modulation + step));
        for (std::ptrdiff_t p = 0; p < end; p += step) {
            const V z = hn::MulAdd(strip.load(x + p), gain, offset);
            strip.store(hn::Mul(z, sigmoid(z)), y + p);
        }
    });
}

/// With x̂ normalised and g = ∂L/∂x̂: ∂L/∂x = (g - mean(g) - x̂ mean(g x̂)) / deviation.
void backwardImage(const NormSize& size, const float* x, const float* modulation,
                   const float* moments, const float* gradY, float* gradX, float* gradModulation,
                   float* scratch)
{
    const std::ptrdiff_t step = size.channels;
    const auto end = size.pixels * step;
    float* meanGrad = scratch;
    float* meanProduct = scratch + step;
    forStrips(size, [&](Strip strip) HWY_ATTR {
        const V mean = strip.load(moments);
        const V inverse = strip.load(moments + step);
        const V gain = hn::Add(hn::Set(D(), 1), strip.load(modulation));
        const V shift = strip.load(modulation + step);
        V gradScale = hn::Zero(D());
        V gradShift = hn::Zero(D());
        for (std::ptrdiff_t p = 0; p < end; p += step) {
            const V normal = hn::Mul(hn::Sub(strip.load(x + p), mean), inverse);
            const V z = hn::MulAdd(normal, gain, shift);
            const V gradZ = hn::Mul(strip.load(gradY + p), siluSlope(z, sigmoid(z)));
            gradScale = hn::MulAdd(gradZ, normal, gradScale);
            gradShift = hn::Add(gradZ, gradShift);
            strip.store(hn::Mul(gradZ, gain), gradX + p);
        }
        strip.store(gradScale, gradModulation);
        strip.store(gradShift, gradModulation + step);
        strip.store(hn::Mul(gradShift, gain), meanGrad);
        strip.store(hn::Mul(gradScale, gain), meanProduct);
    });
    averageGroups(size, meanGrad);
    averageGroups(size, meanProduct);
    forStrips(size, [&](Strip strip) HWY_ATTR {
        const V mean = strip.load(moments);
        const V inverse = strip.load(moments + step);
        const V level = strip.load(meanGrad);
        const V tilt = hn::Mul(strip.load(meanProduct), inverse);
        for (std::ptrdiff_t p = 0; p < end; p += step) {
            const V trend = hn::MulAdd(hn::Sub(strip.load(x + p), mean), tilt, level);
            strip.store(hn::Mul(hn::Sub(strip.load(gradX + p), trend), inverse), gradX + p);
        }
    });
}

void forward(const NormSize& size, const float* x, const float* modulation, float* y,
             float* moments)
{
    parallelFor(size.images, 1, [&](std::int64_t begin, std::int64_t end) {
        for (auto i = begin; i < end; ++i) {
            const auto image = i * size.pixels * size.channels;
            const auto row = 2 * i * size.channels;
            forwardImage(size, x + image, modulation + row, y + image, moments + row);
        }
    });
}

void backward(const NormSize& size, const float* x, const float* modulation, const float* moments,
              const float* gradY, float* gradX, float* gradModulation)
{
    parallelFor(size.images, 1, [&](std::int64_t begin, std::int64_t end) {
        std::vector<float> scratch(2 * size.channels);
        for (auto i = begin; i < end; ++i) {
            const auto image = i * size.pixels * size.channels;
            const auto row = 2 * i * size.channels;
            backwardImage(size, x + image, modulation + row, moments + row, gradY + image,
                          gradX + image, gradModulation + row, scratch.data());
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void modulatedNormForward(const NormSize& size, const float* x, const float* modulation, float* y,
                          float* moments)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(size, x, modulation, y, moments);
}

void modulatedNormBackward(const NormSize& size, const float* x, const float* modulation,
                           const float* moments, const float* gradY, float* gradX,
                           float* gradModulation)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(size, x, modulation, moments, gradY, gradX,
                                                gradModulation);
}

} // namespace vitrine
#endif
