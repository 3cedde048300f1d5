#pragma once

#include "core/kan/edits.h"
#include "core/kan/importance.h"

/// Pruning has two stages. Silencing removes edges and keeps the network's shape, which is what a
/// preview shows; compacting then drops the nodes that are left with nothing to do.
namespace vitrine {

std::vector<EdgeId> edgesOf(const KanNetwork& network, NodeId node);

/// The edges that are less important than `threshold`, or that leave such nodes or inputs.
/// One strongest path to each output is spared.
std::vector<EdgeId> weakEdges(const KanNetwork& network, const Importance& importance,
                              double threshold, PrunedParts parts = PrunedParts::Edges);

/// Removes the edges, then all that this leaves constant or unused. Each one's mean moves into the
/// bias. Throws if an output would be cut off from every input.
KanNetwork silenced(KanNetwork network, const Importance& importance,
                    const std::vector<EdgeId>& edges);

/// The same function, without unused inputs, unused nodes and constant factors.
KanNetwork compacted(KanNetwork network);

} // namespace vitrine
