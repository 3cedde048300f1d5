#pragma once

#include "core/nn/torch_file.h"

namespace vitrine {

/// One copy of a network's tensors in a checkpoint.
struct WeightSet {
    std::string prefix; ///< such as "state_dict.model."
    bool averaged = false;
    /// From a tensor's name in the network to its name in the file.
    std::map<std::string, std::string> stored = {};
};

/// Each copy of the network that has a parameter named `landmark`, whatever wraps it: DataParallel,
/// torch.compile, Lightning, or one of the usual keepers of a running average.
std::vector<WeightSet> weightSetsIn(const TorchFile& file, const std::string& landmark);

/// Whether a tensor is one of batch normalisation's, which training counts and does not fit.
bool isStatistic(std::string_view name);

/// Whether a tensor is a counter or a rate that the keeper of an average stores beside it.
bool isAveragingState(std::string_view name);

} // namespace vitrine
