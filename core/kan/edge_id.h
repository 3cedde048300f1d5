#pragma once

#include <compare>

namespace vitrine {

/// The edge from node `input` of column `layer` to sum `output` of the next column.
struct EdgeId {
    int layer = -1;
    int input = -1;
    int output = -1;

    auto operator<=>(const EdgeId&) const = default;
};

/// Column 0 holds the inputs, and the last column the outputs.
struct NodeId {
    int layer = -1;
    int node = -1;

    auto operator<=>(const NodeId&) const = default;
};

enum class EdgeKind : unsigned char { Spline, Symbolic, Removed };

} // namespace vitrine
