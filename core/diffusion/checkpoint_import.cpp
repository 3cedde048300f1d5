#include "core/diffusion/checkpoint_import.h"

#include "core/data/image_source.h"
#include "core/storage/torch_file.h"

#include <regex>

namespace vitrine {

std::unique_ptr<Run> importCheckpoint(const Path& path, Device device)
{
    RunState state;
    auto& arrays = state.model.arrays;
    // DataParallel and torch.compile put these before every name.
    const std::regex wrappers(R"(^(module\.|_orig_mod\.){1,2})");
    for (auto& [name, array] : readTorchFile(path)) {
        arrays[std::regex_replace(name, wrappers, "")] = std::move(array);
    }
    if (const auto& count = arrays["block1.feat.0.num_batches_tracked"];
        count.type == ElementType::I64 && count.shape.empty()) {
        std::memcpy(&state.record.step, count.bytes.data(), sizeof state.record.step);
        state.record.step = std::clamp<std::int64_t>(state.record.step, 0, maxSteps);
    }
    const auto flag = [&](const char* tensor) {
        return arrays.contains(tensor) ? "true" : "false";
    };
    state.spec = {"diffusion-reference",
                  {"mnist"},
                  {{"conditional", flag("label_emb1.lemb.weight")},
                   {"time_embedding", flag("embedding1.linear.weight")}}};
    state.model.structure = {{"images", ImageSource::describeMnist()},
                             {"steps", state.record.step}};
    try {
        return std::make_unique<Run>(state, device, "Imported");
    } catch (const Error& error) {
        throw Error("{} does not hold the U-Net of diffusion_mnist. {}", path.string(),
                    error.what());
    }
}

} // namespace vitrine
