#include "core/attention/checkpoint_blocks.h"

#include "core/base/text.h"
#include "core/nn/torch_file.h"
#include "core/storage/safetensors.h"

#include <algorithm>

namespace vitrine {
namespace {

constexpr std::string_view layersName = "transformer_blocks.";
constexpr double mostLayers = 1000;

/// Pads each part with zeros, so that input_blocks.10 comes after input_blocks.2.
std::string sortKey(const CheckpointBlock& block)
{
    std::string key;
    for (const auto part : splitText(block.prefix, '.')) {
        key += parseNumber(part) ? fmt::format("{:0>9}.", part) : fmt::format("{}.", part);
    }
    return key;
}

/// Stable Diffusion 1.x has 8 heads at every width. 2.x and XL have 64 channels a head, and a
/// matrix for proj_in. Some converters make that a convolution again, and leave the context's width
/// to tell by.
void chooseHeads(CheckpointBlock& block, const TensorFile& file)
{
    constexpr int headChannels = 64;
    const auto projection = block.prefix + "proj_in.weight";
    const bool later = (file.contains(projection) && file.shapeOf(projection).size() == 2) ||
                       block.contextWidth == 1024 || block.contextWidth == 2048;
    if (later && block.channels > 0 && block.channels % headChannels == 0) {
        block.heads = block.channels / headChannels;
        block.family = "Stable Diffusion 2.x and XL";
    } else {
        block.heads = 8;
        block.family = "Stable Diffusion 1.x";
    }
}

} // namespace

bool isBlockCheckpoint(const Path& path)
{
    if (!isTorchFile(path)) {
        return isSafetensorsFile(path);
    }
    return std::ranges::any_of(TorchFile(path).names(), [](const std::string& name) {
        return name.find(layersName) != name.npos;
    });
}

std::vector<CheckpointBlock> transformerBlocksIn(const Path& checkpoint)
{
    const auto opened = openTensorFile(checkpoint);
    const auto& file = *opened;
    std::map<std::string, int> layers;
    for (const std::string_view name : file.names()) {
        if (const auto place = name.find(layersName); place != name.npos) {
            const auto index = parseNumber(splitText(name.substr(place), '.').at(1));
            auto& count = layers[std::string(name.substr(0, place))];
            count = static_cast<int>(
                std::max<double>(count, std::min(index.value_or(0) + 1, mostLayers)));
        }
    }
    if (layers.empty()) {
        throw Error(R"({} has no transformer block: no tensor has "{}" in its name.)",
                    checkpoint.string(), layersName);
    }
    const auto lastExtent = [&](const std::string& name) {
        return !file.contains(name) || file.shapeOf(name).empty()
                   ? 0
                   : static_cast<int>(
                         std::clamp<std::int64_t>(file.shapeOf(name).back(), 0, INT32_MAX));
    };
    std::vector<CheckpointBlock> blocks;
    blocks.reserve(layers.size());
    for (const auto& [prefix, count] : layers) {
        // The commonest of three, so that one wrong tensor is the one that gets the blame.
        std::array widths{lastExtent(prefix + "norm.weight"), lastExtent(prefix + "norm.bias"),
                          lastExtent(prefix + "proj_in.bias")};
        std::ranges::sort(widths);
        const auto cross = fmt::format("{}{}0.attn2.", prefix, layersName);
        blocks.push_back({prefix, count, widths[1], lastExtent(cross + "to_k.weight")});
        chooseHeads(blocks.back(), file);
    }
    std::ranges::sort(blocks, {}, sortKey);
    return blocks;
}

CheckpointBlock findBlock(const Path& checkpoint, std::string typed)
{
    typed += typed.empty() || typed.ends_with('.') ? "" : ".";
    std::vector<std::string> prefixes;
    std::vector<CheckpointBlock> matches;
    for (const auto& block : transformerBlocksIn(checkpoint)) {
        if (block.prefix == typed) {
            return block;
        }
        prefixes.push_back(block.prefix);
        if (block.prefix.ends_with('.' + typed)) {
            matches.push_back(block);
        }
    }
    if (matches.size() != 1) {
        throw Error(R"({} has {} transformer block "{}". Its blocks are: {:.4000})",
                    checkpoint.string(), matches.empty() ? "no" : "more than one", typed,
                    fmt::to_string(fmt::join(prefixes, ", ")));
    }
    return matches.front();
}

} // namespace vitrine
