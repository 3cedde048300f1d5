#include "core/diffusion/denoiser.h"

#include "core/nn/autograd.h"

namespace vitrine {

Tensor PixelScale::normalised(const Images& images) const
{
    const auto pixels = viewOfPixels(images).permute({0, 2, 3, 1}).contiguous().to(at::kFloat);
    return pixels.mul_(1 / (255 * deviation)).sub_(mean / deviation);
}

Images PixelScale::toImages(const Tensor& x, const std::vector<int>& labels) const
{
    Images images{
        {sizeOf(x, 3), sizeOf(x, 1), sizeOf(x, 2)}, std::vector<std::uint8_t>(x.numel()), labels};
    const auto levels =
        (x * (255 * deviation)).add_(255 * mean).nan_to_num_().clamp_(0, 255).round_();
    viewOfPixels(images).copy_(levels.permute({0, 3, 1, 2}));
    return images;
}

Tensor paddedToMultiple(const Tensor& x, int multiple)
{
    const auto extra = [&](int axis) { return (multiple - x.size(axis) % multiple) % multiple; };
    return at::constant_pad_nd(x, {0, 0, 0, extra(2), 0, extra(1)});
}

Tensor croppedLike(const Tensor& x, const Tensor& original)
{
    return x.slice(1, 0, original.size(1)).slice(2, 0, original.size(2));
}

Tensor sinusoids(const Tensor& t, int width)
{
    const int half = width / 2;
    const auto rates =
        (at::arange(half, t.options().dtype(at::kFloat)) * (-std::log(10000.0) / (half - 1))).exp();
    const auto angles = t.unsqueeze(1) * rates;
    return at::cat({angles.sin(), angles.cos()}, 1);
}

} // namespace vitrine
