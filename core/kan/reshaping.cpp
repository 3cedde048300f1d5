#include "core/kan/reshaping.h"

#include "core/base/error.h"
#include "core/kan/grid.h"

#include <cmath>

namespace vitrine {
namespace {

std::vector<int> allThenNew(int count, int added)
{
    std::vector<int> indices(count + added, -1);
    std::iota(indices.begin(), indices.begin() + count, 0);
    return indices;
}

} // namespace

KanLayer rearranged(const KanLayer& layer, const std::vector<int>& inputs,
                    const std::vector<int>& sums, const std::vector<int>& arity)
{
    KanLayer result(layer.shape, static_cast<int>(inputs.size()), arity, {-1, 1});
    const int bases = layer.shape.bases();
    for (int o = 0; o < result.sums(); ++o) {
        result.bias[o] = sums[o] < 0 ? 0 : layer.bias[sums[o]];
    }
    for (int i = 0; i < result.inputs(); ++i) {
        const int from = inputs[i];
        if (from < 0) {
            continue;
        }
        std::copy_n(layer.knots.row(from), layer.shape.knots(), result.knots.row(i));
        for (int o = 0; o < result.sums(); ++o) {
            const int to = sums[o];
            if (to < 0) {
                continue;
            }
            result.baseScale(i, o) = layer.baseScale(from, to);
            result.splineScale(i, o) = layer.splineScale(from, to);
            result.mask(i, o) = layer.mask(from, to);
            for (int j = 0; j < bases; ++j) {
                result.coef(i * bases + j, o) = layer.coef(from * bases + j, to);
            }
            if (layer.kind(from, to) == EdgeKind::Symbolic) {
                result.fix(i, o, layer.symbolic.at({from, to}));
            }
        }
    }
    return result;
}

void addNode(KanNetwork& network, int column, int arity, const Matrix& features, Random& random)
{
    if (column < 1 || column >= network.depth()) {
        throw Error("A node can be added to a hidden layer only, and layer {} is not one. The "
                    "network's widths are {}.",
                    column, network.widths());
    }
    auto& before = network.layers[column - 1];
    auto& after = network.layers[column];
    const int oldSums = before.sums();
    auto nodes = before.arity;
    nodes.push_back(arity);
    before = rearranged(before, allThenNew(before.inputs(), 0), allThenNew(oldSums, arity), nodes);
    after =
        rearranged(after, allThenNew(after.inputs(), 1), allThenNew(after.sums(), 0), after.arity);

    const double spread = 0.5 / std::sqrt(before.inputs());
    const auto draw = [&] { return spread * randomNormal(random); };
    const int bases = before.shape.bases();
    for (int i = 0; i < before.inputs(); ++i) {
        // A category's levels train well only for as long as they have no splines.
        if (before.shape.base != BaseFunction::Zero && before.hasBaseOnly(i)) {
            std::generate_n(&before.baseScale(i, oldSums), arity, draw);
            continue;
        }
        for (int j = 0; j < bases; ++j) {
            std::generate_n(&before.coef(i * bases + j, oldSums), arity, draw);
        }
    }
    const int added = after.inputs() - 1;
    auto range = rangeOf(network.activations(features)[column].column(added));
    range = {range.low - 0.1, range.high + 0.1};
    std::ranges::copy(evenlySpaced(range, after.shape.knots()), after.knots.row(added));
}

void addLayer(KanNetwork& network, const Matrix& features)
{
    const auto outputs = network.predict(features);
    auto shape = network.layers.back().shape;
    // With linear tails a spline is the identity everywhere, not only on its grid.
    shape.tails = Tails::Linear;
    KanLayer layer(shape, outputs.columns, std::vector(outputs.columns, 1), {-1, 1});
    placeGrid(layer, outputs, {});
    for (int i = 0; i < outputs.columns; ++i) {
        fitSpline(layer, i, i, outputs.column(i), [](double x) { return x; });
    }
    network.layers.push_back(std::move(layer));
}

KanNetwork blended(const KanNetwork& a, const KanNetwork& b, double share)
{
    auto both = a;
    auto& inner = both.layers[0];
    const auto& added = b.layers[0];
    const int first = inner.sums();
    auto arity = inner.arity;
    arity.insert(arity.end(), added.arity.begin(), added.arity.end());
    inner =
        rearranged(inner, allThenNew(inner.inputs(), 0), allThenNew(first, added.sums()), arity);
    std::ranges::copy(added.bias, inner.bias.begin() + first);
    auto& outer = both.layers[1];
    auto other = b.layers[1];
    for (int o = 0; o < outer.sums(); ++o) {
        outer.scaleSum(o, 1 - share);
        other.scaleSum(o, share);
        outer.bias[o] += other.bias[o];
    }
    for (const auto part :
         {&KanLayer::coef, &KanLayer::baseScale, &KanLayer::splineScale, &KanLayer::mask}) {
        for (int row = 0; row < (added.*part).rows; ++row) {
            std::copy_n((added.*part).row(row), added.sums(), &(inner.*part)(row, first));
        }
        (outer.*part).appendRows(other.*part);
    }
    outer.knots.appendRows(other.knots);
    return both;
}

} // namespace vitrine
