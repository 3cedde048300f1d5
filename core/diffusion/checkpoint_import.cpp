#include "core/diffusion/checkpoint_import.h"

#include "core/attention/checkpoint_blocks.h"
#include "core/diffusion/weight_sets.h"
#include "core/sources/image_source.h"

namespace vitrine {
namespace {

const std::string landmark = "block1.conv1.weight";

/// The weights that a run is made from, and the ones that training changed. They may be the same.
struct Choice {
    WeightSet taken;
    WeightSet trained;
};

std::int64_t stepsOf(TorchFile& file, const WeightSet& set)
{
    std::int64_t steps = 0;
    if (const auto name = set.prefix + "block1.feat.0.num_batches_tracked"; file.contains(name)) {
        if (const auto count = file.read(name);
            count.type == ElementType::I64 && count.shape.empty()) {
            std::memcpy(&steps, count.bytes.data(), sizeof steps);
        }
    }
    return std::clamp<std::int64_t>(steps, 0, maxSteps);
}

Choice chooseAmong(TorchFile& file, const std::vector<WeightSet>& sets)
{
    const auto first = [&](bool averaged) {
        const auto found = std::ranges::find(sets, averaged, &WeightSet::averaged);
        return found != sets.end() ? *found : sets.front();
    };
    Choice choice{first(true), first(false)};
    // Many an average is of the parameters alone, and has no statistics or their starting values.
    const bool counted = stepsOf(file, choice.taken) > 0;
    for (const auto& [name, stored] : choice.trained.stored) {
        if (isStatistic(name) && !counted) {
            choice.taken.stored[name] = stored;
        }
    }
    return choice;
}

RunState stateOf(TorchFile& file, const Choice& choice)
{
    RunState state;
    auto& arrays = state.model.arrays;
    double bytes = 0;
    for (const auto& [name, stored] : choice.taken.stored) {
        arrays[name] = file.read(stored);
        bytes += static_cast<double>(arrays[name].bytes.size());
        requireMemory(4 * bytes, "This checkpoint");
    }
    const auto flag = [&](const char* tensor) {
        return arrays.contains(tensor) ? "true" : "false";
    };
    state.record.step = stepsOf(file, choice.trained);
    state.spec = {"diffusion-reference",
                  {"mnist"},
                  {{"conditional", flag("label_emb1.lemb.weight")},
                   {"time_embedding", flag("embedding1.linear.weight")}}};
    state.model.structure = {{"images", ImageSource::describeMnist()},
                             {"steps", state.record.step}};
    return state;
}

/// A tensor in the same state dict as the weights is part of their network, so it cannot be left.
void requireAllKnown(const TorchFile& file, const std::vector<WeightSet>& sets,
                     const Choice& choice, const Arrays& network)
{
    std::set<std::string> known;
    for (const auto& set : sets) {
        for (const auto& [name, stored] : set.stored) {
            const auto layer = name.substr(0, name.rfind('.'));
            if (network.contains(isStatistic(name) ? layer + ".running_mean" : name)) {
                known.insert(stored);
            }
        }
    }
    const std::set holders{file.holderOf(choice.taken.stored.at(landmark)),
                           file.holderOf(choice.trained.stored.at(landmark))};
    auto unknown = file.names();
    std::erase_if(unknown, [&](const std::string& name) {
        return !holders.contains(file.holderOf(name)) || known.contains(name) ||
               isAveragingState(name);
    });
    if (!unknown.empty()) {
        throw Error("It has tensors that the U-Net has no place for, {} in all: {:.1000}.",
                    unknown.size(), fmt::to_string(fmt::join(unknown, ", ")));
    }
}

std::string accountOf(const TorchFile& file, const Choice& choice)
{
    const auto& taken = choice.taken;
    auto account =
        fmt::format("Took the {}weights{}.{}", taken.averaged ? "averaged " : "",
                    taken.prefix.empty() ? "" : fmt::format(R"( under "{}")", taken.prefix),
                    taken.averaged ? "" : " The checkpoint marks none as averaged.");
    const auto entryOf = [&](const std::string& name) { return name.substr(0, name.find('.')); };
    std::set<std::string> others;
    for (const auto& name : file.names()) {
        if (!isAveragingState(name)) {
            others.insert(entryOf(name));
        }
    }
    for (const auto& [name, stored] : taken.stored) {
        others.erase(entryOf(stored));
    }
    if (!others.empty()) {
        account += fmt::format(" Not imported: {:.300}.", fmt::to_string(fmt::join(others, ", ")));
    }
    return account;
}

} // namespace

ImportedRun importCheckpoint(const Catalogue& catalogue, const Path& path, Device device)
{
    if (isBlockCheckpoint(path)) {
        throw Error("{} is not a diffusion_mnist checkpoint, which torch.save writes. If it is "
                    "Stable Diffusion's, vitrine inspect lists its transformer blocks, and vitrine "
                    "attention runs one.",
                    path.string());
    }
    TorchFile file(path);
    try {
        const auto sets = weightSetsIn(file, landmark);
        if (sets.empty()) {
            throw Error(R"(It has no tensor "{}"; its first is "{:.200}".)", landmark,
                        file.names().front());
        }
        const auto choice = chooseAmong(file, sets);
        auto run = std::make_unique<Run>(catalogue, stateOf(file, choice), device, "Imported");
        requireAllKnown(file, sets, choice, run->state(Contents::WeightsOnly).model.arrays);
        return {std::move(run), choice.taken.averaged, accountOf(file, choice)};
    } catch (const Error& error) {
        throw Error("The checkpoint {} does not hold the U-Net of diffusion_mnist. {}",
                    path.string(), error.what());
    }
}

} // namespace vitrine
