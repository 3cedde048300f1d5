#include "core/diffusion/unet_options.h"

#include "core/base/name_table.h"

namespace vitrine {
namespace {

using enum SettingSpec::Type;
using Attention = UnetOptions::Attention;
constexpr unsigned rare = SettingSpec::Rare;
constexpr int mostLevels = 5;

const NameTable<Attention> attentionNames{{Attention::None, "none"},
                                          {Attention::Linear, "linear"},
                                          {Attention::Transformer, "transformer"}};

} // namespace

SettingSpecs UnetOptions::settings()
{
    return {
        {"attention", "Attention",
         "Lets pixels look at one another. With Stable Diffusion's transformer block, they also "
         "look at the class's context tokens, and learn the class only that way.",
         Choice, "none", 0, 0, 0, attentionNames.names()},
        {"heads", "Attention heads", "How many ways each attention layer looks at once.", Integer,
         "4", 1, 32, rare},
        {"context_tokens", "Context tokens",
         "How many learned tokens describe each class to a transformer block.", Integer, "4", 2, 77,
         rare},
        orAuto(
            {"norm_groups", "Attention groups",
             "The groups of a transformer block's normalisation, which must divide its channels.",
             Integer, "auto", 1, 512, rare}),
        {"conditional", "Use classes", "Whether the network is told which class to draw.", Flag,
         "true", 0, 0, rare},
        {"time_embedding", "Use time", "Whether the network is told how noisy its input is.", Flag,
         "true", 0, 0, rare},
    };
}

UnetOptions::UnetOptions(const Settings& values)
    : attention(attentionNames.at(values.text("attention"))), heads(values.integer("heads")),
      contextTokens(values.integer("context_tokens")),
      normGroups(values.isAuto("norm_groups") ? 0 : values.integer("norm_groups")),
      conditional(values.flag("conditional")), timeEmbedding(values.flag("time_embedding"))
{
}

SettingSpecs CompactUnetOptions::settings()
{
    return {
        {"channels", "Channels", "The width of each level of the U-Net, finest first.", IntegerList,
         "32,64", 1, 512},
        {"attention_levels", "Attention levels",
         "How many of the coarsest levels have attention, if there is any.", Integer, "1", 1,
         mostLevels, rare},
        {"muon_lr", "Muon rate",
         "The learning rate of the compact U-Net's hidden convolutions, which Muon trains. 0 "
         "leaves them to Adam.",
         Number, "0.03", 0, 10, rare},
    };
}

CompactUnetOptions::CompactUnetOptions(const Settings& values)
    : UnetOptions(values), channels(values.integers("channels")),
      attentionLevels(values.integer("attention_levels")), timesteps(values.integer("timesteps")),
      muonRate(values.number("muon_lr"))
{
    if (channels.empty() || std::ssize(channels) > mostLevels) {
        throw Error("The setting channels takes from 1 to {} widths, not {}.", mostLevels,
                    channels.size());
    }
}

} // namespace vitrine
