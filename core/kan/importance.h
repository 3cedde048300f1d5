#pragma once

#include "core/kan/network.h"

namespace vitrine {

/// How a network behaves on some rows, and how much each part of it matters there.
///
/// An output has importance 1. An edge has that of its node, times its own standard deviation over
/// that of the sum it joins. Any other node has the total of the edges that leave it. So a flat
/// edge does not matter, however large its mean.
struct Importance {
    std::vector<Matrix> activations;        ///< for each column: [rows, nodes]
    std::vector<Matrix> edgeMeans;          ///< for each layer: [inputs, sums]
    std::vector<Matrix> edges;              ///< for each layer: [inputs, sums]
    std::vector<std::vector<double>> nodes; ///< for each column

    Importance(const KanNetwork& network, const Matrix& features);
};

} // namespace vitrine
