#pragma once

#include "core/kan/network.h"

/// Changes of a network's shape that leave its outputs as they are.
namespace vitrine {

/// The layer with the listed inputs and sums. An index of -1 adds one whose edges are zero.
KanLayer rearranged(const KanLayer& layer, const std::vector<int>& inputs,
                    const std::vector<int>& sums, const std::vector<int>& arity);

/// Adds a node, the product of `arity` sums, to a hidden column. The edges into it are random and
/// those out of it are zero, so training can bring it in.
void addNode(KanNetwork& network, int column, int arity, const Matrix& features, Random& random);

/// Adds a layer after the last, which passes each output straight through.
void addLayer(KanNetwork& network, const Matrix& features);

/// One network whose outputs are (1 - share) · a + share · b, with the hidden nodes of both.
/// Each has one hidden layer, and they have the same inputs and the same first grids.
KanNetwork blended(const KanNetwork& a, const KanNetwork& b, double share);

} // namespace vitrine
