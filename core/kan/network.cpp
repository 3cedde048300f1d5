#include "core/kan/network.h"

#include "core/base/error.h"

#include <cmath>

namespace vitrine {

KanLayer::KanLayer(const SplineShape& splineShape, int inputs, std::vector<int> nodeArity,
                   Interval grid)
    : shape(splineShape), knots(inputs, shape.knots()), arity(std::move(nodeArity))
{
    const int sums = firstSum(nodes());
    coef = Matrix(inputs * shape.bases(), sums);
    baseScale = Matrix(inputs, sums);
    splineScale = mask = Matrix(inputs, sums, 1);
    bias.resize(sums);
    const auto even = evenlySpaced(grid, shape.knots());
    for (int i = 0; i < inputs; ++i) {
        std::ranges::copy(even, knots.row(i));
    }
}

int KanLayer::firstSum(int node) const
{
    return std::reduce(arity.begin(), arity.begin() + node);
}

std::vector<int> KanLayer::nodeOfEachSum() const
{
    std::vector<int> owners;
    for (int n = 0; n < nodes(); ++n) {
        owners.insert(owners.end(), arity[n], n);
    }
    return owners;
}

EdgeKind KanLayer::kind(int input, int sum) const
{
    if (mask(input, sum) != 0) {
        return EdgeKind::Spline;
    }
    return symbolic.contains({input, sum}) ? EdgeKind::Symbolic : EdgeKind::Removed;
}

bool KanLayer::hasBaseOnly(int input) const
{
    return symbolic.lower_bound({input, 0}) == symbolic.lower_bound({input + 1, 0}) &&
           std::all_of(coef.row(input * shape.bases()), coef.row((input + 1) * shape.bases()),
                       [](double c) { return c == 0; });
}

void KanLayer::remove(int input, int sum)
{
    mask(input, sum) = 0;
    symbolic.erase({input, sum});
}

void KanLayer::fix(int input, int sum, SymbolicCurve curve)
{
    mask(input, sum) = 0;
    symbolic[{input, sum}] = std::move(curve);
}

void KanLayer::scaleSum(int sum, double factor)
{
    bias[sum] *= factor;
    for (int i = 0; i < inputs(); ++i) {
        baseScale(i, sum) *= factor;
        splineScale(i, sum) *= factor;
        if (const auto found = symbolic.find({i, sum}); found != symbolic.end()) {
            found->second.c *= factor;
            found->second.d *= factor;
        }
    }
}

SplineLayerView<double> KanLayer::view() const
{
    return {shape,
            inputs(),
            sums(),
            knots.row(0),
            coef.row(0),
            baseScale.row(0),
            splineScale.row(0),
            mask.row(0)};
}

Matrix KanLayer::sumsAt(const Matrix& x, double* magnitudes) const
{
    Matrix y(x.rows, sums());
    if (std::ranges::count(mask.values, 0) != std::ssize(mask.values)) {
        splineForward({view(), x.rows, x.row(0), y.row(0), magnitudes});
    }
    completeSums(x, y);
    return y;
}

void KanLayer::completeSums(const Matrix& x, Matrix& sums) const
{
    for (const auto& [edge, curve] : symbolic) {
        for (int r = 0; r < x.rows; ++r) {
            sums(r, edge.second) += curve(x(r, edge.first));
        }
    }
    for (int r = 0; r < x.rows; ++r) {
        std::transform(bias.begin(), bias.end(), sums.row(r), sums.row(r), std::plus());
    }
}

Matrix KanLayer::nodesFrom(Matrix sums) const
{
    if (sums.columns == nodes()) {
        return sums;
    }
    Matrix values(sums.rows, nodes());
    for (int r = 0; r < sums.rows; ++r) {
        const double* factors = sums.row(r);
        for (int n = 0; n < nodes(); factors += arity[n++]) {
            values(r, n) = std::accumulate(factors, factors + arity[n], 1.0, std::multiplies());
        }
    }
    return values;
}

Matrix KanLayer::curvesAt(int input, std::span<const double> x) const
{
    const SplineLayerView<double> single{shape,
                                         1,
                                         sums(),
                                         knots.row(input),
                                         coef.row(input * shape.bases()),
                                         baseScale.row(input),
                                         splineScale.row(input),
                                         mask.row(input)};
    Matrix y(static_cast<int>(x.size()), sums());
    splineForward({single, y.rows, x.data(), y.row(0)});
    const auto end = symbolic.lower_bound({input + 1, 0});
    for (auto edge = symbolic.lower_bound({input, 0}); edge != end; ++edge) {
        for (int r = 0; r < y.rows; ++r) {
            y(r, edge->first.second) = edge->second(x[r]);
        }
    }
    return y;
}

int KanNetwork::liveEdges() const
{
    int count = 0;
    for (const auto& layer : layers) {
        forLiveEdges(layer, [&](int, int) { ++count; });
    }
    return count;
}

std::int64_t KanNetwork::parameterCount() const
{
    std::int64_t count = 0;
    for (const auto& layer : layers) {
        count += std::ranges::count(layer.mask.values, 1) * (layer.shape.bases() + 2) +
                 4 * std::ssize(layer.symbolic) + layer.sums();
    }
    return count;
}

std::vector<int> KanNetwork::widths() const
{
    std::vector widths{layers.front().inputs()};
    for (const auto& layer : layers) {
        widths.push_back(layer.nodes());
    }
    return widths;
}

std::vector<Matrix> KanNetwork::activations(const Matrix& features) const
{
    std::vector<Matrix> columns;
    columns.push_back(features.withColumns(sources));
    for (const auto& layer : layers) {
        columns.push_back(layer.nodesFrom(layer.sumsAt(columns.back())));
    }
    return columns;
}

Matrix KanNetwork::predict(const Matrix& features) const
{
    return std::move(activations(features).back());
}

void KanNetwork::require(EdgeId edge) const
{
    const auto within = [](int index, int count) { return index >= 0 && index < count; };
    if (!within(edge.layer, depth()) || !within(edge.input, layers[edge.layer].inputs()) ||
        !within(edge.output, layers[edge.layer].sums())) {
        throw Error("There is no edge with layer {}, input {} and output {}. The network's widths "
                    "are {}, and each index counts from 0.",
                    edge.layer, edge.input, edge.output, widths());
    }
}

KanNetwork randomNetwork(const std::vector<int>& widths, int products, const SplineShape& shape,
                         Interval grid, Random& random)
{
    KanNetwork network;
    network.sources.resize(widths.front());
    std::iota(network.sources.begin(), network.sources.end(), 0);
    for (std::size_t l = 1; l < widths.size(); ++l) {
        std::vector<int> arity(widths[l], 1);
        if (l + 1 < widths.size()) {
            std::fill_n(arity.rbegin(), std::min(products, widths[l]), 2);
        }
        auto& layer = network.layers.emplace_back(shape, widths[l - 1], arity, grid);
        const double scale = 1 / std::sqrt(layer.inputs());
        std::ranges::generate(layer.baseScale.values,
                              [&] { return scale * randomUniform(random, -1, 1); });
        std::ranges::generate(layer.coef.values,
                              [&] { return 0.1 * scale * randomUniform(random, -1, 1); });
    }
    return network;
}

} // namespace vitrine
