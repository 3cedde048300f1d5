#include "core/diffusion/weight_sets.h"

#include "core/base/text.h"

#include <algorithm>
#include <regex>

namespace vitrine {
namespace {

using Names = std::vector<std::string>;

bool endsInOneOf(std::string_view name, std::string_view words)
{
    return std::ranges::count(splitText(words, ' '), splitText(name, '.').back()) != 0;
}

/// What comes before `ending` in the names that have it.
Names prefixesOf(const Names& names, const std::string& ending)
{
    Names prefixes;
    for (const auto& name : names) {
        if (name.ends_with(ending)) {
            prefixes.push_back(name.substr(0, name.size() - ending.size()));
        }
    }
    return prefixes;
}

bool isAveraged(const TorchFile& file, const std::string& prefix)
{
    static const std::regex average(R"((^|[^a-z])(ema|swa|avg|averag|shadow)|ema\.)");
    static const std::regex original("online|non?_?ema");
    const auto words = lowerCase(prefix.substr(0, 200));
    // PyTorch's AveragedModel counts its updates beside the module that it wraps.
    const bool counted = file.contains(prefix.substr(0, prefix.find("module.")) + "n_averaged");
    // Lightning's WeightAveraging puts the average where the weights usually are.
    const bool swapped =
        prefix.starts_with("state_dict.") && file.contains("averaging_state.n_averaged");
    return counted || swapped ||
           (std::regex_search(words, average) && !std::regex_search(words, original));
}

std::string withoutDots(std::string name)
{
    std::erase(name, '.');
    return name;
}

/// Averages that do not keep the parameters' names: a list in their order (diffusers, torch-ema),
/// or the names without their dots (latent diffusion).
std::vector<WeightSet> renamedAverages(const TorchFile& file, const WeightSet& original,
                                       const std::string& landmark)
{
    const auto& names = file.names();
    Names parameters;
    for (const auto& name : names) {
        if (name.starts_with(original.prefix) && !isStatistic(name) &&
            original.stored.contains(name.substr(original.prefix.size()))) {
            parameters.push_back(name.substr(original.prefix.size()));
        }
    }
    std::vector<WeightSet> sets;
    for (const auto& prefix : prefixesOf(names, "shadow_params.0")) {
        auto& set = sets.emplace_back(WeightSet{prefix + "shadow_params.", true});
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            set.stored[parameters[i]] = set.prefix + std::to_string(i);
        }
    }
    for (const auto& prefix : prefixesOf(names, withoutDots(landmark))) {
        auto& set = sets.emplace_back(WeightSet{prefix, true});
        for (const auto& parameter : parameters) {
            set.stored[parameter] = prefix + withoutDots(parameter);
        }
    }
    return sets;
}

} // namespace

std::vector<WeightSet> weightSetsIn(const TorchFile& file, const std::string& landmark)
{
    const auto& names = file.names();
    std::vector<WeightSet> sets;
    for (const auto& prefix : prefixesOf(names, landmark)) {
        sets.push_back({prefix, isAveraged(file, prefix)});
    }
    for (const auto& name : names) {
        WeightSet* innermost = nullptr;
        for (auto& set : sets) {
            if (name.starts_with(set.prefix) &&
                file.holderOf(name) == file.holderOf(set.prefix + landmark) &&
                (innermost == nullptr || set.prefix.size() > innermost->prefix.size())) {
                innermost = &set;
            }
        }
        if (innermost != nullptr && !isAveragingState(name)) {
            innermost->stored[name.substr(innermost->prefix.size())] = name;
        }
    }
    if (!sets.empty()) {
        std::ranges::move(renamedAverages(file, sets.front(), landmark), std::back_inserter(sets));
    }
    return sets;
}

bool isStatistic(std::string_view name)
{
    return endsInOneOf(name, "running_mean running_var num_batches_tracked");
}

bool isAveragingState(std::string_view name)
{
    return endsInOneOf(name, "n_averaged initted step decay num_updates");
}

} // namespace vitrine
