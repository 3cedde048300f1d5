#pragma once

#include "core/attention/attention.h"
#include "core/diffusion/unet_options.h"
#include "core/nn/weights.h"
#include "core/sources/image_set.h"

namespace vitrine {

/// How pixels in 0 .. 1 are normalised for a network.
struct PixelScale {
    double mean = 0.5;
    double deviation = 0.5;

    double operator()(double pixel) const { return (pixel - mean) / deviation; }

    /// uint8 [batch, channels, height, width] → float [batch, height, width, channels], and back.
    Tensor normalised(const Images& images) const;
    Images toImages(const Tensor& x, const std::vector<int>& labels) const;
};

struct DenoiserInput {
    Tensor noisy;     ///< [batch, height, width, channels]
    Tensor timesteps; ///< [batch], int64
    Tensor labels;    ///< [batch], int64; the class count stands for "any class"
    bool training = false;
    /// If set, is shown each block's output, [batch, height, width, channels].
    std::function<void(const std::string& block, const Tensor& output)> watcher = {};
    AttentionWatcher attentionWatcher = {};

    void show(const std::string& block, const Tensor& output) const
    {
        if (watcher) {
            watcher(block, output);
        }
    }
};

/// A network that estimates the noise in an image.
class Denoiser {
public:
    virtual ~Denoiser() = default;

    /// The output has the shape of the input.
    virtual Tensor forward(const DenoiserInput& input) const = 0;
    virtual PixelScale pixelScale() const { return {}; }
    /// Roughly what a training step holds for each pixel of its batch.
    virtual double bytesPerPixel() const = 0;
    /// Whether Muon suits a parameter: a hidden matrix whose last dimension is its outputs.
    virtual bool suitsMuon(const std::string& /*name*/) const { return false; }
};

using MakeDenoiser =
    std::function<std::unique_ptr<Denoiser>(Weights& weights, const ImageFacts& images)>;

/// Copies images, padded with zeros until `multiple` divides their sides; cuts that padding off.
Tensor paddedToMultiple(const Tensor& x, int multiple);
Tensor croppedLike(const Tensor& x, const Tensor& original);

/// sin, then cos, of t / 10000^(i / (width / 2 - 1)). t: [batch] → [batch, width]
Tensor sinusoids(const Tensor& t, int width);

} // namespace vitrine
