#include "core/diffusion/compact_unet.h"

#include "core/diffusion/unet_attention.h"
#include "core/nn/image_layers.h"
#include "core/nn/linear.h"

namespace vitrine {
namespace {

constexpr int timeWidth = 32;
constexpr int conditionWidth = 96;

/// Hands each normalisation its share of one projection of the time and the class.
class Modulations {
public:
    explicit Modulations(std::vector<Tensor> shares) : m_shares(std::move(shares)) {}

    Tensor normalise(const Tensor& x)
    {
        constexpr std::int64_t mostGroups = 8;
        return modulatedNorm(x, m_shares.at(m_next++),
                             static_cast<int>(std::gcd(x.size(3), mostGroups)));
    }

private:
    std::vector<Tensor> m_shares;
    int m_next = 0;
};

/// The second convolution starts at zero, so an untrained block passes its input through.
struct ResidualBlock {
    ResidualBlock(Weights& weights, std::string title, int channels)
        : name(std::move(title)), first(weights, name + ".conv1", channels, channels),
          second(weights, name + ".conv2", channels, channels, 0)
    {
    }

    Tensor operator()(const Tensor& x, Modulations& modulations) const
    {
        return second(modulations.normalise(first(modulations.normalise(x))), x);
    }

    std::string name;

    Convolution3x3 first;
    Convolution3x3 second;
};

/// The widths of the modulations, in the order that forward() uses them.
std::vector<std::int64_t> modulationWidths(const std::vector<int>& channels)
{
    std::vector<std::int64_t> widths;
    for (const int count : channels) {
        widths.insert(widths.end(), 2, 2 * count);
    }
    const auto down = widths;
    widths.insert(widths.end(), down.rbegin(), down.rend());
    widths.push_back(2 * channels.front());
    return widths;
}

class CompactUnet : public Denoiser {
public:
    CompactUnet(Weights& weights, const CompactUnetOptions& options, const ImageFacts& images)
        : m_channels(options.channels), m_shares(modulationWidths(m_channels)),
          m_timeScale(options.timeEmbedding ? 1000.0 / options.timesteps : 0),
          m_time(weights, "time", timeWidth, conditionWidth),
          m_classes(weights.normal("classes", {images.classCount() + 1, conditionWidth}, 0.5)),
          m_condition(weights, "condition", conditionWidth, conditionWidth),
          m_modulation(weights, "modulation", conditionWidth,
                       static_cast<int>(std::reduce(m_shares.begin(), m_shares.end())), 0),
          m_input(weights, "input", 4 * images.shape.channels, m_channels.front()),
          m_output(weights, "output", m_channels.front(), 4 * images.shape.channels, 0)
    {
        const UnetAttention attention(weights, options, images.classCount());
        m_modulatesByClass = !attention.carriesClass();
        for (int level = 0; level < levels(); ++level) {
            const int width = m_channels[level];
            m_down.emplace_back(weights, fmt::format("down{}", level + 1), width);
            if (levels() - level <= options.attentionLevels) {
                m_attention[level] = attention.makeLayer(
                    weights, fmt::format("attention{}", level + 1), width, true);
            }
            m_up.emplace_back(weights, fmt::format("up{}", level + 1), width);
            if (level > 0) {
                const int folded = 4 * m_channels[level - 1];
                m_shrink.emplace_back(weights, fmt::format("shrink{}", level), folded, width);
                m_grow.emplace_back(weights, fmt::format("grow{}", level), width, folded);
            }
        }
    }

    Tensor forward(const DenoiserInput& input) const override
    {
        auto modulations = modulationsFor(input);
        const auto block = [&](const ResidualBlock& residual, const Tensor& x) {
            auto y = residual(x, modulations);
            input.show(residual.name, y);
            return y;
        };
        auto x =
            block(m_down[0], m_input(foldPixels(paddedToMultiple(input.noisy, 1 << levels()))));
        std::vector<Tensor> skips;
        for (int level = 1; level < levels(); ++level) {
            skips.push_back(x);
            x = block(m_down[level], m_shrink[level - 1](foldPixels(x)));
        }
        const auto up = [&](int level) {
            const auto attention = m_attention.find(level);
            return block(m_up[level],
                         attention != m_attention.end() ? attention->second(x, input) : x);
        };
        for (int level = levels() - 1; level > 0; --level) {
            x = unfoldPixels(m_grow[level - 1](up(level))) + skips[level - 1];
        }
        x = up(0);
        return croppedLike(unfoldPixels(m_output(modulations.normalise(x))), input.noisy);
    }

    double bytesPerPixel() const override
    {
        double values = 0;
        for (int level = 0; level < levels(); ++level) {
            const int tensors = m_attention.contains(level) ? 60 : 16;
            values += tensors * m_channels[level] / std::pow(4, level + 1);
        }
        return values * sizeof(float);
    }

    bool suitsMuon(const std::string& name) const override
    {
        return name.ends_with(".weight") && name.find(".conv") != std::string::npos;
    }

private:
    int levels() const { return static_cast<int>(m_channels.size()); }

    Modulations modulationsFor(const DenoiserInput& input) const
    {
        const auto time = m_time(sinusoids(input.timesteps * m_timeScale, timeWidth));
        const auto both =
            at::silu(m_modulatesByClass ? time + m_classes.index_select(0, input.labels) : time);
        return Modulations(m_modulation(at::silu(m_condition(both))).split_with_sizes(m_shares, 1));
    }

    std::vector<int> m_channels;
    std::vector<std::int64_t> m_shares;
    double m_timeScale;
    Linear m_time;
    Tensor m_classes;
    Linear m_condition;
    Linear m_modulation;
    Convolution3x3 m_input;
    Convolution3x3 m_output;
    std::vector<ResidualBlock> m_down;
    std::vector<ResidualBlock> m_up;
    std::vector<Linear> m_shrink;
    std::vector<Linear> m_grow;
    std::map<int, UnetAttention::Layer> m_attention; ///< by level, before its block on the way up
    bool m_modulatesByClass = true;
};

} // namespace

std::unique_ptr<Denoiser> makeCompactUnet(const CompactUnetOptions& options, Weights& weights,
                                          const ImageFacts& images)
{
    return std::make_unique<CompactUnet>(weights, options, images);
}

} // namespace vitrine
