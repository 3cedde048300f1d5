#include "core/kan/network_jacobian.h"

#include <array>
#include <utility>

namespace vitrine {
namespace {

constexpr int constantsPerEdge = 4;

/// Writes the slopes of an edge's value by its parameters, and returns that by x.
double symbolicSlopes(const SymbolicCurve& curve, double x, double* slopes)
{
    const auto [value, slope] = (*curve.function)(curve.a * x + curve.b);
    std::ranges::copy(std::array{curve.c * slope * x, curve.c * slope, value, 1.0}, slopes);
    return curve.c * slope * curve.a;
}

} // namespace

Matrix throughProducts(const KanLayer& layer, const Matrix& sums, const Matrix& byNode, int outputs)
{
    if (layer.sums() == layer.nodes()) {
        return byNode;
    }
    Matrix bySum(byNode.rows, layer.sums());
    for (int row = 0; row < byNode.rows; ++row) {
        const double* factors = sums.row(row / outputs);
        for (int node = 0, first = 0; node < layer.nodes(); first += layer.arity[node++]) {
            for (int o = first; o < first + layer.arity[node]; ++o) {
                double slope = byNode(row, node);
                for (int other = first; other < first + layer.arity[node]; ++other) {
                    slope *= other == o ? 1 : factors[other];
                }
                bySum(row, o) = slope;
            }
        }
    }
    return bySum;
}

FreeParameters::FreeParameters(const KanNetwork& network, bool baseScales, bool biases)
    : m_baseScales(baseScales), m_edges(network.depth())
{
    for (int l = 0; l < network.depth(); ++l) {
        const auto& layer = network.layers[l];
        forLiveEdges(layer, [&](int i, int o) {
            const bool symbolic = layer.kind(i, o) == EdgeKind::Symbolic;
            m_edges[l].push_back({{l, i, o}, m_count, symbolic});
            m_count += symbolic ? constantsPerEdge : layer.shape.bases() + (baseScales ? 1 : 0);
        });
        if (biases) {
            m_biasOffsets.push_back(std::exchange(m_count, m_count + layer.sums()));
        }
    }
}

template <class Visit>
void FreeParameters::forEach(KanNetwork& network, Visit visit) const
{
    for (int l = 0; l < network.depth(); ++l) {
        auto& layer = network.layers[l];
        for (const auto& [id, offset, symbolic] : m_edges[l]) {
            if (symbolic) {
                auto& curve = layer.symbolic.at({id.input, id.output});
                std::ranges::for_each(std::array{&curve.a, &curve.b, &curve.c, &curve.d}, visit);
                continue;
            }
            for (int j = 0; j < layer.shape.bases(); ++j) {
                visit(&layer.coef(id.input * layer.shape.bases() + j, id.output));
            }
            if (m_baseScales) {
                visit(&layer.baseScale(id.input, id.output));
            }
        }
        for (int o = 0; o < layer.sums() && !m_biasOffsets.empty(); ++o) {
            visit(&layer.bias[o]);
        }
    }
}

std::vector<double> FreeParameters::read(KanNetwork network) const
{
    std::vector<double> values;
    forEach(network, [&](const double* value) { values.push_back(*value); });
    return values;
}

void FreeParameters::write(std::span<const double> values, KanNetwork& network) const
{
    auto next = values.begin();
    forEach(network, [&](double* value) { *value = *next++; });
}

Matrix FreeParameters::linearise(const KanNetwork& network, const Matrix& features,
                                 Matrix& jacobian) const
{
    std::vector<Matrix> inputs{features.withColumns(network.sources)};
    std::vector<Matrix> sums;
    for (const auto& layer : network.layers) {
        sums.push_back(layer.sumsAt(inputs.back()));
        inputs.push_back(layer.nodesFrom(sums.back()));
    }
    const int outputs = inputs.back().columns;
    Matrix byNode(features.rows * outputs, outputs);
    for (int row = 0; row < byNode.rows; ++row) {
        byNode(row, row % outputs) = 1;
    }
    for (int l = network.depth() - 1; l >= 0; --l) {
        const auto& layer = network.layers[l];
        const auto bySum = throughProducts(layer, sums[l], byNode, outputs);
        byNode = Matrix(byNode.rows, layer.inputs());
        LiveBasis basis;
        int basisInput = -1;
        for (const auto& edge : m_edges[l]) {
            const int i = edge.id.input;
            const int o = edge.id.output;
            if (!edge.symbolic && std::exchange(basisInput, i) != i) {
                basis = liveBasis(layer.shape, layer.knots.row(i), inputs[l].column(i));
            }
            const auto* curve = edge.symbolic ? &layer.symbolic.at({i, o}) : nullptr;
            const int bases = layer.shape.bases();
            for (int row = 0; row < bySum.rows; ++row) {
                const int r = row / outputs;
                const double weight = bySum(row, o);
                double* slopes = &jacobian(row, edge.offset);
                double byX = 0;
                if (curve != nullptr) {
                    byX = symbolicSlopes(*curve, inputs[l](r, i), slopes);
                    std::for_each_n(slopes, constantsPerEdge, [=](double& s) { s *= weight; });
                } else {
                    byX = layer.baseScale(i, o) * basis.slope(layer.shape.order + 1, r);
                    basis.forLive(r, [&](int j, double value) {
                        slopes[j] = weight * value;
                        byX += layer.coef(i * bases + j, o) * basis.slope(j - basis.first[r], r);
                    });
                    std::fill_n(slopes + bases, m_baseScales ? 1 : 0, weight * basis.base(r));
                }
                byNode(row, i) += weight * byX;
            }
        }
        for (int row = 0; row < bySum.rows && !m_biasOffsets.empty(); ++row) {
            std::copy_n(bySum.row(row), layer.sums(), &jacobian(row, m_biasOffsets[l]));
        }
    }
    return std::move(inputs.back());
}

KanNetwork foldSplineScales(KanNetwork network)
{
    for (auto& layer : network.layers) {
        for (int row = 0; row < layer.coef.rows; ++row) {
            const double* scales = layer.splineScale.row(row / layer.shape.bases());
            std::transform(scales, scales + layer.sums(), layer.coef.row(row), layer.coef.row(row),
                           std::multiplies());
        }
        std::ranges::fill(layer.splineScale.values, 1);
    }
    return network;
}

} // namespace vitrine
