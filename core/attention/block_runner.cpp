#include "core/attention/block_runner.h"

#include "core/attention/checkpoint_blocks.h"
#include "core/attention/spatial_transformer.h"
#include "core/nn/torch_file.h"
#include "core/sources/data_spec.h"
#include "core/storage/safetensors.h"

#include <set>

namespace vitrine {
namespace {

Tensor readFloats(TensorFile& file, const std::string& name)
{
    const auto array = file.read(name);
    const auto tensor = viewOf(array);
    if (!tensor.is_floating_point()) {
        throw Error(R"(The tensor "{}" holds whole numbers, and should be float32, float16 or )"
                    "bfloat16.",
                    name);
    }
    return tensor.to(at::kFloat, /*non_blocking=*/false, /*copy=*/true);
}

std::unique_ptr<SpatialTransformer> readBlock(const BlockRequest& request,
                                              const CheckpointBlock& block, int heads)
{
    const auto opened = openTensorFile(request.checkpoint);
    auto& file = *opened;
    std::set<std::string> used;
    Weights weights(
        [&](const std::string& name, at::IntArrayRef shape) {
            // Stable Diffusion 2.x and XL store the 1 × 1 convolutions as matrices.
            const bool flat = shape.size() == 4 && file.shapeOf(name).size() == 2;
            requireShape(name, file.shapeOf(name), flat ? shape.slice(0, 2) : shape);
            used.insert(name);
            return readFloats(file, name).view(shape);
        },
        optionsOn(request.device));
    auto transformer = std::make_unique<SpatialTransformer>(
        weights, block.prefix,
        TransformerSize{block.channels, heads, block.layers, block.contextWidth, request.groups});
    for (const auto& name : file.names()) {
        if (name.starts_with(block.prefix + "transformer_blocks.") && !used.contains(name)) {
            throw Error(R"(The block has a tensor "{}" that Stable Diffusion's has not.)", name);
        }
    }
    return transformer;
}

/// x as [batch, height, width, channels], and the context if there is one.
std::pair<Tensor, Tensor> readInputs(const BlockRequest& request, const CheckpointBlock& block)
{
    SafetensorsFile file(request.inputs);
    const auto x = readFloats(file, "x");
    if (x.dim() != 4 || x.size(1) != block.channels || x.numel() == 0) {
        throw Error(
            R"("x" in {} has the shape {}, and the block needs [batch, {}, height, width].)",
            request.inputs.string(), x.sizes().vec(), block.channels);
    }
    const auto device = torchDevice(request.device);
    const auto pixels = x.permute({0, 2, 3, 1}).to(device);
    if (!file.contains("cond") && block.contextWidth == block.channels) {
        return {pixels, {}};
    }
    const auto cond = readFloats(file, "cond");
    if (cond.dim() != 3 || cond.size(0) != x.size(0) || cond.size(2) != block.contextWidth ||
        cond.numel() == 0) {
        throw Error(R"("cond" in {} has the shape {}, and the block needs [{}, tokens, {}].)",
                    request.inputs.string(), cond.sizes().vec(), x.size(0), block.contextWidth);
    }
    return {pixels, cond.to(device)};
}

std::string headsNote(const CheckpointBlock& block, int heads)
{
    const auto used = fmt::format("{} {} of {} channels", heads, heads == 1 ? "head" : "heads",
                                  block.channels / heads);
    return heads == block.heads ? fmt::format("{}, as in {}.", used, block.family)
                                : fmt::format("{}, as asked. In {}, this block would have {}.",
                                              used, block.family, block.heads);
}

Images backdropOf(const Tensor& image)
{
    const auto size = image.square().sum(2).sqrt();
    const auto levels = (size - size.min()) * 255 / (size.max() - size.min() + 1e-12);
    Images backdrop{{1, static_cast<int>(image.size(0)), static_cast<int>(image.size(1))},
                    std::vector<std::uint8_t>(size.numel()),
                    {0}};
    viewOfPixels(backdrop).copy_(levels);
    return backdrop;
}

} // namespace

BlockResult runBlock(const BlockRequest& request)
{
    const at::NoGradGuard noGrad;
    const auto block = findBlock(request.checkpoint, request.block);
    const int heads = request.heads.value_or(block.heads);
    const auto transformer = readBlock(request, block, heads);
    const auto [x, context] = readInputs(request, block);

    BlockResult result{{}, heads, headsNote(block, heads)};
    AttentionWatcher keepTensors;
    if (request.maps == BlockRequest::Maps::AsTensors) {
        const double pixels = static_cast<double>(x.size(1) * x.size(2));
        constexpr double copies = 3;
        requireMemory(copies * 4 * x.size(0) * block.layers * heads * pixels * pixels,
                      "Writing these maps");
        keepTensors = [&](const AttentionTrace& trace) {
            result.tensors[trace.name.substr(block.prefix.size()) + ".maps"] = toArray(trace.maps);
        };
    }
    const auto out = (*transformer)(x, context, keepTensors);
    if (!out.isfinite().all().item<bool>()) {
        throw Error("The output is not finite: the block or the inputs hold NaN or infinity.");
    }
    result.tensors["out"] = toArray(out.permute({0, 3, 1, 2}));
    if (request.maps == BlockRequest::Maps::AsPictures) {
        (*transformer)(
            x.narrow(0, 0, 1), context.defined() ? context.narrow(0, 0, 1) : context,
            [&](const AttentionTrace& trace) { result.pictures.push_back(trace.picture()); });
        result.backdrop = backdropOf(x[0]);
    }
    return result;
}

void requireApartFrom(const BlockRequest& request, const Path& output)
{
    for (const auto& input : {request.checkpoint, request.inputs}) {
        requireApartFrom(DataSpec{absolute(input).string()}, output);
    }
    const auto isEarlierOutput = [&] {
        bool found = false;
        succeeds([&] { found = SafetensorsFile(output).contains("out"); });
        return found;
    };
    if (is_regular_file(output) && file_size(output) > 0 && !isEarlierOutput()) {
        throw Error("{} exists and is not the output of a block, so it was left as it is. Choose "
                    "another name.",
                    output.string());
    }
}

} // namespace vitrine
