#include "core/kan/importance.h"

#include <cmath>

namespace vitrine {

Importance::Importance(const KanNetwork& network, const Matrix& features)
    : activations{features.withColumns(network.sources)}, nodes(network.depth() + 1)
{
    for (const auto& layer : network.layers) {
        const auto& x = activations.back();
        Matrix sums(x.rows, layer.sums());
        Matrix means(layer.inputs(), layer.sums());
        Matrix spread(layer.inputs(), layer.sums());
        splineForward(
            {layer.view(), x.rows, x.row(0), sums.row(0), nullptr, means.row(0), spread.row(0)});
        std::ranges::transform(spread.values, means.values, spread.values.begin(),
                               [](double square, double centre) {
                                   return std::sqrt(std::max(0.0, square - centre * centre));
                               });
        for (const auto& [edge, curve] : layer.symbolic) {
            auto values = x.column(edge.first);
            std::ranges::transform(values, values.begin(), std::cref(curve));
            means(edge.first, edge.second) = mean(values);
            spread(edge.first, edge.second) = deviation(values);
        }
        layer.completeSums(x, sums);
        for (int o = 0; o < layer.sums(); ++o) {
            const double whole = deviation(sums.column(o)) + 1e-9;
            for (int i = 0; i < layer.inputs(); ++i) {
                spread(i, o) /= whole;
            }
        }
        edgeMeans.push_back(std::move(means));
        edges.push_back(std::move(spread));
        activations.push_back(layer.nodesFrom(std::move(sums)));
    }

    nodes.back().assign(network.layers.back().nodes(), 1);
    for (int l = network.depth() - 1; l >= 0; --l) {
        const auto& layer = network.layers[l];
        const auto nodeOf = layer.nodeOfEachSum();
        nodes[l].resize(layer.inputs());
        forLiveEdges(layer, [&](int i, int o) {
            edges[l](i, o) *= nodes[l + 1][nodeOf[o]];
            nodes[l][i] += edges[l](i, o);
        });
    }
}

} // namespace vitrine
