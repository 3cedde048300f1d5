#include "core/nn/batch_norm_kernel.h"

#include "core/base/compute.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/batch_norm_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/float_simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

/// A vector's worth of channels down a few pixels of one image.
struct Patch {
    std::ptrdiff_t channel = 0;
    std::ptrdiff_t left = 0; ///< channels from this one on
    std::ptrdiff_t row = 0;  ///< its place in an [images, channels] array
    std::ptrdiff_t begin = 0;
    std::ptrdiff_t end = 0;

    HWY_INLINE V load(const float* from) const { return loadUpTo(from, left); }
    HWY_INLINE void store(V v, float* to) const { storeUpTo(v, to, left); }
    HWY_INLINE void add(V v, float* rows) const { store(hn::Add(v, load(rows + row)), rows + row); }
};

/// Patches are short, so that memory is read nearly in order.
template <class Body>
HWY_INLINE void forPatches(const ChannelJob& job, std::ptrdiff_t image, Body body)
{
    constexpr std::ptrdiff_t pixelsAtOnce = 8;
    const std::ptrdiff_t step = job.channels;
    const auto end = (image + 1) * job.pixels * step;
    for (auto top = image * job.pixels * step; top < end; top += pixelsAtOnce * step) {
        for (std::ptrdiff_t c = 0; c < step; c += n) {
            body(Patch{c, step - c, image * step + c, top + c,
                       std::min(end, top + pixelsAtOnce * step)});
        }
    }
}

template <class Body>
void forAllPatches(const ChannelJob& job, Body body)
{
    parallelFor(job.images, 1, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        for (auto image = begin; image < end; ++image) {
            forPatches(job, image, body);
        }
    });
}

struct Channels {
    HWY_INLINE Channels(const ChannelJob& job, const Patch& patch)
        : mean(patch.load(job.mean + patch.channel)), scale(patch.load(job.scale + patch.channel)),
          bias(patch.load(job.bias + patch.channel))
    {
    }

    /// `value` times the ReLU's slope at this centred x.
    HWY_INLINE V gated(V centred, V value) const
    {
        return hn::IfThenElse(hn::Gt(hn::MulAdd(centred, scale, bias), hn::Zero(D())), value,
                              hn::Mul(value, hn::Set(D(), leakySlope)));
    }

    V mean;
    V scale;
    V bias;
};

void moments(const ChannelJob& job, float* means, float* variances)
{
    const std::ptrdiff_t step = job.channels;
    std::fill_n(means, job.images * step, 0.0F);
    std::fill_n(variances, job.images * step, 0.0F);
    parallelFor(job.images, 1, [&](std::int64_t begin, std::int64_t end) HWY_ATTR {
        const V share = hn::Set(D(), 1.0F / static_cast<float>(job.pixels));
        for (auto image = begin; image < end; ++image) {
            forPatches(job, image, [=](Patch patch) HWY_ATTR {
                V sum = hn::Zero(D());
                for (auto p = patch.begin; p < patch.end; p += step) {
                    sum = hn::Add(sum, patch.load(job.x + p));
                }
                patch.add(hn::Mul(sum, share), means);
            });
            forPatches(job, image, [=](Patch patch) HWY_ATTR {
                const V mean = patch.load(means + patch.row);
                V sum = hn::Zero(D());
                for (auto p = patch.begin; p < patch.end; p += step) {
                    const V centred = hn::Sub(patch.load(job.x + p), mean);
                    sum = hn::MulAdd(centred, centred, sum);
                }
                patch.add(hn::Mul(sum, share), variances);
            });
        }
    });
}

void forward(const ChannelJob& job, const float* addend, const float* shift, float* y)
{
    forAllPatches(job, [=](Patch patch) HWY_ATTR {
        const Channels channels(job, patch);
        const V offset = shift != nullptr ? patch.load(shift + patch.row) : hn::Zero(D());
        for (auto p = patch.begin; p < patch.end; p += job.channels) {
            const V centred = hn::Sub(patch.load(job.x + p), channels.mean);
            const V z = hn::MulAdd(centred, channels.scale, channels.bias);
            const V v = hn::Add(channels.gated(centred, z), offset);
            patch.store(addend != nullptr ? hn::Add(v, patch.load(addend + p)) : v, y + p);
        }
    });
}

void sum(const ChannelJob& job, const float* gradY, float* sums)
{
    const auto part = std::ptrdiff_t(job.images) * job.channels;
    std::fill_n(sums, 3 * part, 0.0F);
    forAllPatches(job, [=](Patch patch) HWY_ATTR {
        const Channels channels(job, patch);
        V gated = hn::Zero(D());
        V product = gated;
        V whole = gated;
        for (auto p = patch.begin; p < patch.end; p += job.channels) {
            const V centred = hn::Sub(patch.load(job.x + p), channels.mean);
            const V grad = patch.load(gradY + p);
            const V g = channels.gated(centred, grad);
            gated = hn::Add(gated, g);
            product = hn::MulAdd(g, centred, product);
            whole = hn::Add(whole, grad);
        }
        patch.add(gated, sums);
        patch.add(product, sums + part);
        patch.add(whole, sums + 2 * part);
    });
}

void backward(const ChannelJob& job, const float* gradY, const float* levels, const float* tilts,
              float* gradX)
{
    forAllPatches(job, [=](Patch patch) HWY_ATTR {
        const Channels channels(job, patch);
        const V level = patch.load(levels + patch.channel);
        const V tilt = patch.load(tilts + patch.channel);
        for (auto p = patch.begin; p < patch.end; p += job.channels) {
            const V centred = hn::Sub(patch.load(job.x + p), channels.mean);
            const V g = channels.gated(centred, patch.load(gradY + p));
            patch.store(hn::Mul(channels.scale, hn::Sub(g, hn::MulAdd(tilt, centred, level))),
                        gradX + p);
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void imageMoments(const ChannelJob& job, float* means, float* variances)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(moments)(job, means, variances);
}

void leakyNormForward(const ChannelJob& job, const float* addend, const float* shift, float* y)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(job, addend, shift, y);
}

void leakyNormSums(const ChannelJob& job, const float* gradY, float* sums)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sum)(job, gradY, sums);
}

void leakyNormBackward(const ChannelJob& job, const float* gradY, const float* level,
                       const float* tilt, float* gradX)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(job, gradY, level, tilt, gradX);
}

} // namespace vitrine
#endif
