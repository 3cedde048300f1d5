#pragma once

#include "core/kan/importance.h"

/// Pruning has two stages. Silencing removes edges and keeps the network's shape, which is what a
/// preview shows; compacting then drops the nodes that are left with nothing to do.
namespace vitrine {

std::vector<EdgeId> edgesOf(const KanNetwork& network, NodeId node);

/// The live edges less important than `threshold`, except one strongest path to each output.
std::vector<EdgeId> weakEdges(const KanNetwork& network, const Importance& importance,
                              double threshold);

/// The edges that leave the nodes of `columns` less important than `threshold`, with the same
/// exception.
std::vector<EdgeId> edgesOfWeakNodes(const KanNetwork& network, const Importance& importance,
                                     double threshold, const std::vector<int>& columns);

/// Removes the edges, then all that this leaves constant or unused. Each one's mean moves into the
/// bias. Throws if an output would be cut off from every input.
KanNetwork silenced(KanNetwork network, const Importance& importance,
                    const std::vector<EdgeId>& edges);

/// The same function, without unused inputs, unused nodes and constant factors.
KanNetwork compacted(KanNetwork network);

} // namespace vitrine
