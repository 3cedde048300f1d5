#pragma once

#include <string>
#include <vector>

namespace vitrine {

/// What one way of attending takes, by the number of tokens.
struct AttentionCost {
    std::string method;
    std::vector<double> lengths = {};
    std::vector<double> seconds = {};
    std::vector<double> bytes = {}; ///< of Q, K, V and the tensors that it makes of them
};

/// Times explicit, fused and linear self-attention with 4 heads of 32, on this machine's CPU.
std::vector<AttentionCost> measureAttentionCosts();

} // namespace vitrine
