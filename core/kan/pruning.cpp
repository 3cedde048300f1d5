#include "core/kan/pruning.h"

#include "core/base/error.h"
#include "core/base/indices.h"
#include "core/kan/reshaping.h"

#include <set>

namespace vitrine {
namespace {

bool isFed(const KanLayer& layer, int sum)
{
    for (int i = 0; i < layer.inputs(); ++i) {
        if (layer.isLive(i, sum)) {
            return true;
        }
    }
    return false;
}

std::vector<bool> fedNodes(const KanLayer& layer)
{
    std::vector<bool> fed(layer.nodes());
    const auto nodeOf = layer.nodeOfEachSum();
    forLiveEdges(layer, [&](int, int o) { fed[nodeOf[o]] = true; });
    return fed;
}

std::vector<bool> usedInputs(const KanLayer& layer)
{
    std::vector<bool> used(layer.inputs());
    forLiveEdges(layer, [&](int i, int) { used[i] = true; });
    return used;
}

std::vector<int> indicesOf(const std::vector<bool>& flags)
{
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(flags); ++i) {
        if (flags[i]) {
            indices.push_back(i);
        }
    }
    return indices;
}

std::set<EdgeId> strongestPaths(const KanNetwork& network, const Importance& importance)
{
    std::set<EdgeId> paths;
    std::vector<bool> needed(network.layers.back().nodes(), true);
    for (int l = network.depth() - 1; l >= 0; --l) {
        const auto& layer = network.layers[l];
        const auto& strength = importance.edges[l];
        const auto nodeOf = layer.nodeOfEachSum();
        std::vector<int> best(layer.sums(), -1);
        forLiveEdges(layer, [&](int i, int o) {
            if (needed[nodeOf[o]] && (best[o] < 0 || strength(i, o) > strength(best[o], o))) {
                best[o] = i;
            }
        });
        needed.assign(layer.inputs(), false);
        for (int o = 0; o < layer.sums(); ++o) {
            if (best[o] >= 0) {
                paths.insert({l, best[o], o});
                needed[best[o]] = true;
            }
        }
    }
    return paths;
}

} // namespace

std::vector<EdgeId> edgesOf(const KanNetwork& network, NodeId node)
{
    if (node.layer < 0 || node.layer >= network.depth() || node.node < 0 ||
        node.node >= network.layers[node.layer].inputs()) {
        throw Error("There is no input or hidden node with layer {} and node {}. The network's "
                    "widths are {}, and each index counts from 0.",
                    node.layer, node.node, network.widths());
    }
    std::vector<EdgeId> edges(network.layers[node.layer].sums());
    for (int o = 0; o < std::ssize(edges); ++o) {
        edges[o] = {node.layer, node.node, o};
    }
    return edges;
}

std::vector<EdgeId> weakEdges(const KanNetwork& network, const Importance& importance,
                              double threshold, PrunedParts parts)
{
    const bool byEdge = parts == PrunedParts::Edges;
    const auto spared = strongestPaths(network, importance);
    std::vector<EdgeId> edges;
    for (int l = 0; l < network.depth(); ++l) {
        if (byEdge || (l == 0) == (parts == PrunedParts::Inputs)) {
            forLiveEdges(network.layers[l], [&](int i, int o) {
                if ((byEdge ? importance.edges[l](i, o) : importance.nodes[l][i]) < threshold &&
                    !spared.contains({l, i, o})) {
                    edges.push_back({l, i, o});
                }
            });
        }
    }
    return edges;
}

KanNetwork silenced(KanNetwork network, const Importance& importance,
                    const std::vector<EdgeId>& edges)
{
    const auto silence = [&](int l, int i, int o) {
        if (auto& layer = network.layers[l]; layer.isLive(i, o)) {
            layer.bias[o] += importance.edgeMeans[l](i, o);
            layer.remove(i, o);
        }
    };
    const auto outputsFed = fedNodes(network.layers.back());
    for (const auto& edge : edges) {
        silence(edge.layer, edge.input, edge.output);
    }
    for (int l = 1; l < network.depth(); ++l) {
        const auto fed = fedNodes(network.layers[l - 1]);
        forLiveEdges(network.layers[l], [&](int i, int o) {
            if (!fed[i]) {
                silence(l, i, o);
            }
        });
    }
    if (fedNodes(network.layers.back()) != outputsFed) {
        throw Error("That would cut an output off from every input, so it was left in place.");
    }
    for (int l = network.depth() - 2; l >= 0; --l) {
        const auto used = usedInputs(network.layers[l + 1]);
        const auto nodeOf = network.layers[l].nodeOfEachSum();
        forLiveEdges(network.layers[l], [&](int i, int o) {
            if (!used[nodeOf[o]]) {
                silence(l, i, o);
            }
        });
    }
    return network;
}

KanNetwork compacted(KanNetwork network)
{
    auto nodes = allIndices(network.layers.back().nodes());
    for (int l = network.depth() - 1; l >= 0; --l) {
        auto& layer = network.layers[l];
        std::vector<int> sums;
        std::vector<int> arity;
        for (const int node : nodes) {
            const auto start = sums.size();
            double constant = 1;
            const int end = layer.firstSum(node + 1);
            for (int o = layer.firstSum(node); o < end; ++o) {
                if (isFed(layer, o) || (o + 1 == end && sums.size() == start)) {
                    sums.push_back(o);
                } else {
                    constant *= layer.bias[o];
                }
            }
            layer.scaleSum(sums.back(), constant);
            arity.push_back(static_cast<int>(sums.size() - start));
        }
        nodes = indicesOf(usedInputs(layer));
        if (nodes.empty()) {
            nodes = {0};
        }
        layer = rearranged(layer, nodes, sums, arity);
    }
    for (int& node : nodes) {
        node = network.sources[node];
    }
    network.sources = nodes;
    return network;
}

} // namespace vitrine
