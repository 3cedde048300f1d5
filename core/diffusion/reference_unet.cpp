#include "core/diffusion/reference_unet.h"

#include "core/diffusion/unet_attention.h"
#include "core/nn/batch_norm.h"
#include "core/nn/image_layers.h"
#include "core/nn/linear.h"

/// Weights keep the checkpoint's names and shapes; images are channels-last.
namespace vitrine {
namespace {

constexpr int embeddingWidth = 1024;

Weights::Derived kernel3x3(Weights& weights, const std::string& name, int outputs, int inputs)
{
    return weights.derived([weight = layerWeight(weights, name, {outputs, inputs, 3, 3})] {
        return weight.permute({2, 3, 1, 0}).contiguous();
    });
}

Weights::Derived kernel4x4(Weights& weights, const std::string& name, int channels)
{
    return weights.derived([weight = layerWeight(weights, name, {channels, channels, 4, 4})] {
        return weight.contiguous(at::MemoryFormat::ChannelsLast);
    });
}

Tensor halveSides(const Tensor& x, const Weights::Derived& weight)
{
    return at::conv2d(x.permute({0, 3, 1, 2}), weight(), {}, 2, 1).permute({0, 2, 3, 1});
}

Tensor doubleSides(const Tensor& x, const Weights::Derived& weight)
{
    return at::conv_transpose2d(x.permute({0, 3, 1, 2}), weight(), {}, 2, 1).permute({0, 2, 3, 1});
}

struct Block {
    Block(Weights& weights, const std::string& name, int inputs, int outputs)
        : entry(kernel3x3(weights, name + ".conv1", outputs, inputs)),
          first(weights, name + ".feat.0", outputs),
          inner(kernel3x3(weights, name + ".feat.2", outputs, outputs)),
          second(weights, name + ".feat.3", outputs)
    {
    }

    /// `shift`, [batch, outputs], is added to every pixel of the result, if there is one.
    Tensor operator()(const Tensor& x, const Tensor& shift, bool training) const
    {
        const auto h = convolve3x3(x, entry(), {});
        return leakyBatchNorm(convolve3x3(leakyBatchNorm(h, first, training), inner(), {}), second,
                              training, h, shift);
    }

    Weights::Derived entry;
    BatchNorm first;
    Weights::Derived inner;
    BatchNorm second;
};

class ReferenceUnet : public Denoiser {
public:
    ReferenceUnet(Weights& weights, const UnetOptions& options, int channels, int classes)
        : m_blocks{{weights, "block1", channels, 64},
                   {weights, "block2", 64, 128},
                   {weights, "block3", 128, 128},
                   {weights, "block4", 256, 64},
                   {weights, "block5", 128, channels}},
          m_down{kernel4x4(weights, "down1", 64), kernel4x4(weights, "down2", 128)},
          m_up{kernel4x4(weights, "up1", 128), kernel4x4(weights, "up2", 64)},
          m_out(weights, "out", channels, channels, 1, Linear::Stored::AsConvolution)
    {
        const UnetAttention attention(weights, options, classes);
        m_attention = attention.makeLayer(weights, "attention1", 128, false);
        const std::array timeWidths{channels, 64, 128, 256, 128};
        const std::array labelWidths{64, 128, 128, 64, 128};
        for (std::size_t i = 0; i < timeWidths.size(); ++i) {
            if (options.timeEmbedding) {
                m_times.emplace_back(weights, fmt::format("embedding{}.linear", i + 1),
                                     embeddingWidth, timeWidths[i]);
            }
            if (options.conditional && !attention.carriesClass()) {
                const auto name = fmt::format("label_emb{}", i + 1);
                const auto table =
                    weights.normal(name + ".lemb.weight", {classes, embeddingWidth}, 1);
                const Linear project(weights, name + ".linear", embeddingWidth, labelWidths[i]);
                // The row that is added stands for any class.
                m_labels.push_back(weights.derived(
                    [=] { return project(at::constant_pad_nd(table, {0, 0, 0, 1})); }));
            }
        }
    }

    Tensor forward(const DenoiserInput& input) const override
    {
        const auto waves = sinusoids(input.timesteps, embeddingWidth);
        const auto time = [&](int i) { return m_times.empty() ? Tensor() : m_times[i](waves); };
        const auto label = [&](int i) {
            return m_labels.empty() ? Tensor() : m_labels[i]().index_select(0, input.labels);
        };
        const auto both = [](const Tensor& a, const Tensor& b) {
            return !a.defined() ? b : b.defined() ? a + b : a;
        };
        // x must be a tensor of its own, since this changes it.
        const auto shifted = [](const Tensor& x, const Tensor& shift) {
            return shift.defined() ? x.add_(shift.unsqueeze(1).unsqueeze(1)) : x;
        };
        const auto block = [&](int i, const Tensor& x, const Tensor& shift) {
            auto y = m_blocks[i](x, shift, input.training);
            input.show(fmt::format("block{}", i + 1), y);
            return y;
        };

        const auto x0 = shifted(paddedToMultiple(input.noisy, 4), time(0));
        const auto x1 = block(0, x0, both(time(1), label(0)));
        const auto x2 = block(1, halveSides(x1, m_down[0]), both(time(2), label(1)));
        const auto x3 = m_attention(block(2, halveSides(x2, m_down[1]), label(2)), input);
        const auto x4 =
            block(3, shifted(at::cat({x2, doubleSides(x3, m_up[0])}, 3), time(3)), label(3));
        const auto x5 = block(
            4, shifted(at::cat({doubleSides(x4, m_up[1]), x1}, 3), both(time(4), label(4))), {});
        return croppedLike(m_out(x5), input.noisy);
    }

    PixelScale pixelScale() const override { return {0.1307, 0.3081}; }
    double bytesPerPixel() const override { return 5000; }

private:
    std::vector<Block> m_blocks;
    std::array<Weights::Derived, 2> m_down;
    std::array<Weights::Derived, 2> m_up;
    Linear m_out;
    UnetAttention::Layer m_attention;
    std::vector<Linear> m_times;
    std::vector<Weights::Derived> m_labels;
};

} // namespace

std::unique_ptr<Denoiser> makeReferenceUnet(const UnetOptions& options, Weights& weights,
                                            const ImageFacts& images)
{
    return std::make_unique<ReferenceUnet>(weights, options, images.shape.channels,
                                           images.classCount());
}

} // namespace vitrine
