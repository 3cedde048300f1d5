#include "core/diffusion/reference_unet.h"

#include "core/nn/linear.h"

/// Images are [batch, channels, height, width] in this file, as the checkpoint's weights expect.
namespace vitrine {
namespace {

constexpr int embeddingWidth = 1024;

/// Initialised as PyTorch does.
Tensor kernel(Weights& weights, const std::string& name, int outputs, int inputs, int side)
{
    return weights.uniform(name + ".weight", {outputs, inputs, side, side},
                           1 / std::sqrt(inputs * side * side));
}

Tensor convolve(const Tensor& x, const Tensor& weight, int stride = 1)
{
    return at::conv2d(x, weight, {}, stride, 1);
}

struct Pointwise {
    Pointwise(Weights& weights, const std::string& name, int inputs, int outputs)
        : weight(kernel(weights, name, outputs, inputs, 1)),
          bias(weights.uniform(name + ".bias", {outputs}, 1 / std::sqrt(inputs)))
    {
    }
    Tensor operator()(const Tensor& x) const { return at::conv2d(x, weight, bias); }

    Tensor weight;
    Tensor bias;
};

/// Batch normalisation, then LeakyReLU.
struct Activation {
    Activation(Weights& weights, const std::string& name, int channels)
        : gain(weights.constant(name + ".weight", {channels}, 1)),
          bias(weights.constant(name + ".bias", {channels}, 0)),
          mean(weights.statistic(name + ".running_mean", {channels}, 0)),
          variance(weights.statistic(name + ".running_var", {channels}, 1))
    {
    }
    Tensor operator()(const Tensor& x, bool training) const
    {
        return at::leaky_relu(at::batch_norm(x, gain, bias, mean, variance, training,
                                             /*momentum=*/0.1, /*eps=*/1e-5,
                                             /*cudnn_enabled=*/true));
    }

    Tensor gain;
    Tensor bias;
    Tensor mean;
    Tensor variance;
};

struct Block {
    Block(Weights& weights, const std::string& name, int inputs, int outputs)
        : entry(kernel(weights, name + ".conv1", outputs, inputs, 3)),
          first(weights, name + ".feat.0", outputs),
          inner(kernel(weights, name + ".feat.2", outputs, outputs, 3)),
          second(weights, name + ".feat.3", outputs)
    {
    }
    Tensor operator()(const Tensor& x, bool training) const
    {
        const auto h = convolve(x, entry);
        return h + second(convolve(first(h, training), inner), training);
    }

    Tensor entry;
    Activation first;
    Tensor inner;
    Activation second;
};

/// softmax over features(q) · (softmax over positions(k)ᵀ v) / (√features · positions), per head.
struct LinearAttention {
    static constexpr int heads = 4;
    static constexpr int features = 32;

    LinearAttention(Weights& weights, const std::string& name, int channels)
        : toQkv(kernel(weights, name + ".to_qkv", 3 * heads * features, channels, 1)),
          toOut(weights, name + ".to_out.0", heads * features, channels),
          gain(weights.constant(name + ".to_out.1.g", {1, channels, 1, 1}, 1))
    {
    }
    Tensor operator()(const Tensor& x) const
    {
        const auto positions = x.size(2) * x.size(3);
        const auto qkv =
            at::conv2d(x, toQkv).reshape({-1, 3, heads, features, positions}).unbind(1);
        const auto context = qkv[2].matmul(qkv[1].softmax(3).mT());
        const auto mixed = context.matmul(qkv[0].softmax(2)) /
                           (std::sqrt(features) * static_cast<double>(positions));
        const auto y = toOut(mixed.reshape({-1, heads * features, x.size(2), x.size(3)})
                                 .contiguous(at::MemoryFormat::ChannelsLast));
        const auto centred = y - y.mean(1, true);
        return centred * (centred.square().mean(1, true) + 1e-5).rsqrt() * gain;
    }

    Tensor toQkv;
    Pointwise toOut;
    Tensor gain;
};

class ReferenceUnet : public Denoiser {
public:
    ReferenceUnet(Weights& weights, const Settings& settings, int channels, int classes)
        : m_blocks{{weights, "block1", channels, 64},
                   {weights, "block2", 64, 128},
                   {weights, "block3", 128, 128},
                   {weights, "block4", 256, 64},
                   {weights, "block5", 128, channels}},
          m_down{kernel(weights, "down1", 64, 64, 4), kernel(weights, "down2", 128, 128, 4)},
          m_up{kernel(weights, "up1", 128, 128, 4), kernel(weights, "up2", 64, 64, 4)},
          m_attention(weights, "attention1", 128), m_out(weights, "out", channels, channels)
    {
        const std::array timeWidths{channels, 64, 128, 256, 128};
        const std::array labelWidths{64, 128, 128, 64, 128};
        for (std::size_t i = 0; i < timeWidths.size(); ++i) {
            if (settings.flag("time_embedding")) {
                m_times.emplace_back(weights, fmt::format("embedding{}.linear", i + 1),
                                     embeddingWidth, timeWidths[i]);
            }
            if (const auto name = fmt::format("label_emb{}", i + 1); settings.flag("conditional")) {
                m_labelTables.push_back(
                    weights.normal(name + ".lemb.weight", {classes, embeddingWidth}, 1));
                m_labels.emplace_back(weights, name + ".linear", embeddingWidth, labelWidths[i]);
            }
        }
    }

    Tensor forward(const DenoiserInput& input) const override
    {
        const auto waves = sinusoids(input.timesteps, embeddingWidth);
        const auto perChannel = [](const Tensor& shift) { return shift.unsqueeze(2).unsqueeze(3); };
        const auto timed = [&](int i, const Tensor& x) {
            return m_times.empty() ? x : x + perChannel(m_times[i](waves));
        };
        const auto labelled = [&](int i, const Tensor& x) {
            if (m_labels.empty()) {
                return x;
            }
            const auto withAnyClass = at::constant_pad_nd(m_labelTables[i], {0, 0, 0, 1});
            return x + perChannel(m_labels[i](withAnyClass.index_select(0, input.labels)));
        };
        const auto seen = [&](const std::string& name, const Tensor& x) {
            input.show(name, x.permute({0, 2, 3, 1}));
            return x;
        };
        const auto block = [&](int i, const Tensor& x) {
            return seen(fmt::format("block{}", i + 1), m_blocks[i](x, input.training));
        };
        const auto up = [&](int i, const Tensor& x) {
            return at::conv_transpose2d(x, m_up[i], {}, 2, 1);
        };

        const auto x0 = timed(0, paddedToMultiple(input.noisy, 4).permute({0, 3, 1, 2}));
        const auto x1 = timed(1, labelled(0, block(0, x0)));
        const auto x2 = timed(2, labelled(1, block(1, convolve(x1, m_down[0], 2))));
        const auto x3 =
            seen("attention1", m_attention(labelled(2, block(2, convolve(x2, m_down[1], 2)))));
        const auto x4 = labelled(3, block(3, timed(3, at::cat({x2, up(0, x3)}, 1))));
        const auto x5 = block(4, timed(4, labelled(4, at::cat({up(1, x4), x1}, 1))));
        return croppedLike(m_out(x5).permute({0, 2, 3, 1}), input.noisy);
    }

    PixelScale pixelScale() const override { return {0.1307, 0.3081}; }

private:
    std::vector<Block> m_blocks;
    std::array<Tensor, 2> m_down;
    std::array<Tensor, 2> m_up;
    LinearAttention m_attention;
    Pointwise m_out;
    std::vector<Linear> m_times;
    std::vector<Tensor> m_labelTables;
    std::vector<Linear> m_labels;
};

} // namespace

std::unique_ptr<Denoiser> makeReferenceUnet(Weights& weights, const Settings& settings,
                                            const ImageFacts& images)
{
    return std::make_unique<ReferenceUnet>(weights, settings, images.shape.channels,
                                           images.classCount());
}

} // namespace vitrine
