#include "core/kan/picture.h"

#include "core/base/name_table.h"
#include "core/formula/notation.h"
#include "core/formula/tidy.h"
#include "core/kan/pruning.h"
#include "core/kan/snapping.h"

namespace vitrine {
namespace {

constexpr int detailPoints = 200;
constexpr int histogramBins = 40;

const NameTable<BaseFunction> baseTitles{
    {BaseFunction::Silu, "SiLU"}, {BaseFunction::Identity, "Linear"}, {BaseFunction::Zero, "Zero"}};

Matrix probeOrGuess(const KanModel& model, const KanNetwork& network)
{
    if (model.hasData()) {
        return model.probe();
    }
    constexpr int rows = 500;
    Matrix guess(rows, static_cast<int>(model.featureAxes().size()));
    const auto& knots = network.layers.front().knots;
    for (int i = 0; i < knots.rows; ++i) {
        auto values = evenlySpaced({knots(i, 0), knots(i, knots.columns - 1)}, rows);
        auto random = randomFor(0, Stream::Preview, i);
        shuffle(values, random);
        guess.setColumn(network.sources[i], values);
    }
    return guess;
}

std::vector<Axis> axesOf(const KanModel& model, const KanNetwork& network, int column)
{
    if (column == network.depth()) {
        return model.outputAxes();
    }
    const auto features = column == 0 ? model.featureAxes() : std::vector<Axis>();
    std::vector<Axis> axes(network.layers[column].inputs());
    for (int n = 0; n < std::ssize(axes); ++n) {
        axes[n] =
            column == 0 ? features[network.sources[n]] : Axis{fmt::format("h{}.{}", column, n + 1)};
    }
    return axes;
}

/// EdgePicture::level for the edges into each sum.
std::vector<double> levelsOf(const KanLayer& layer, const std::vector<Axis>& nodes)
{
    std::vector<int> edges(layer.sums());
    forLiveEdges(layer, [&](int, int o) { ++edges[o]; });
    std::vector<double> levels;
    for (const int node : layer.nodeOfEachSum()) {
        const auto o = levels.size();
        levels.push_back(edges[o] == 1 && layer.arity[node] == 1
                             ? nodes[node].offset + nodes[node].scale * layer.bias[o]
                             : 0);
    }
    return levels;
}

/// The range of the values, or of the grid if they are all alike.
Interval rangeToDraw(const std::vector<double>& values, const KanLayer& layer, int input)
{
    const auto range = rangeOf(values);
    return range.span() > 1e-9
               ? range
               : Interval{layer.knots(input, 0), layer.knots(input, layer.shape.intervals)};
}

std::vector<double> mapped(std::vector<double> values, const std::function<double(double)>& map)
{
    std::ranges::transform(values, values.begin(), map);
    return values;
}

void addSplineParts(EdgeDetail& detail, const KanLayer& layer, const std::vector<double>& x,
                    double yScale)
{
    const auto [l, i, o] = detail.id;
    const auto basis = liveBasis(layer.shape, layer.knots.row(i), x);
    detail.splinePart.resize(x.size());
    detail.basisFunctions.assign(layer.shape.bases(), std::vector<double>(x.size()));
    const double scale = yScale * layer.splineScale(i, o);
    for (int p = 0; p < basis.points; ++p) {
        detail.basePart.push_back(yScale * layer.baseScale(i, o) * basis.base(p));
        basis.forLive(p, [&](int j, double value) {
            const double part =
                scale * layer.coef(detail.id.input * layer.shape.bases() + j, detail.id.output) *
                value;
            detail.basisFunctions[j][p] = part;
            detail.splinePart[p] += part;
        });
    }
}

} // namespace

int NetworkPicture::indexOf(EdgeId id) const
{
    const auto found = std::ranges::lower_bound(edges, id, {}, &EdgePicture::id);
    return found != edges.end() && found->id == id ? static_cast<int>(found - edges.begin()) : -1;
}

NetworkPicture pictureOf(const KanModel& model)
{
    const auto network = model.network();
    const Importance importance(network, probeOrGuess(model, network));
    NetworkPicture picture{.columns = {}, .edges = {}, .liveEdges = network.liveEdges()};
    for (int c = 0; c <= network.depth(); ++c) {
        auto& column = picture.columns.emplace_back();
        for (const auto& axis : axesOf(model, network, c)) {
            const int n = static_cast<int>(column.size());
            const auto values = importance.activations[c].column(n);
            column.push_back(
                {axis.name, importance.nodes[c][n], c == 0 ? 1 : network.layers[c - 1].arity[n],
                 c < network.depth() ? rangeToDraw(values, network.layers[c], n) : rangeOf(values),
                 axis});
        }
    }
    for (int l = 0; l < network.depth(); ++l) {
        const auto& layer = network.layers[l];
        const auto nodeOf = layer.nodeOfEachSum();
        picture.edges.reserve(picture.edges.size() + layer.mask.values.size());
        const auto levels = levelsOf(layer, axesOf(model, network, l + 1));
        for (int i = 0; i < layer.inputs(); ++i) {
            const auto curves =
                layer.curvesAt(i, evenlySpaced(picture.columns[l][i].range, EdgePicture::points));
            for (int o = 0; o < layer.sums(); ++o) {
                const auto kind = layer.kind(i, o);
                auto& edge = picture.edges.emplace_back(EdgePicture{
                    {l, i, o},
                    nodeOf[o],
                    kind,
                    static_cast<float>(importance.edges[l](i, o)),
                    kind == EdgeKind::Symbolic ? layer.symbolic.at({i, o}).function : nullptr});
                edge.level = levels[o];
                for (int p = 0; p < EdgePicture::points; ++p) {
                    edge.curve[p] = static_cast<float>(curves(p, o));
                }
            }
        }
    }
    return picture;
}

EdgeDetail detailOf(const KanModel& model, EdgeId edge,
                    const std::vector<std::string>& typedFunctions)
{
    const auto network = model.network();
    network.require(edge);
    const auto& layer = network.layers[edge.layer];
    const int target = layer.nodeOfEachSum()[edge.output];
    const auto from = axesOf(model, network, edge.layer)[edge.input];
    const auto to = axesOf(model, network, edge.layer + 1)[target];
    const double yScale = layer.arity[target] == 1 ? to.scale : 1;
    const auto inputs =
        network.activations(probeOrGuess(model, network))[edge.layer].column(edge.input);
    const auto x = evenlySpaced(rangeToDraw(inputs, layer, edge.input), detailPoints);

    const double level = levelsOf(layer, axesOf(model, network, edge.layer + 1))[edge.output];

    const auto toUser = [&](double value) { return from.toUser(value); };
    const auto textOf = [&](const SymbolicCurve& curve) {
        const auto u = from.logarithmic ? call(Builtin::Log, variable(0)) : variable(0);
        return printed(
            normalised(affine(yScale, curve.ofUnscaled(from.offset, from.scale).of(u), level)),
            Language::Text, {"x"}, 3);
    };
    const auto counts = histogram(inputs, histogramBins);
    const std::vector knots(layer.knots.row(edge.input), layer.knots.row(edge.input + 1));
    const auto curveAt = [&](const std::vector<double>& points) {
        return mapped(layer.curvesAt(edge.input, points).column(edge.output),
                      [&](double y) { return level + yScale * y; });
    };

    EdgeDetail detail;
    detail.id = edge;
    detail.kind = layer.kind(edge.input, edge.output);
    detail.from = from.name;
    detail.to = to.logarithmic ? "log " + to.name : to.name;
    detail.logarithmic = from.logarithmic;
    detail.x = mapped(x, toUser);
    detail.curve = curveAt(x);
    detail.binEdges = mapped(evenlySpaced(counts.range, histogramBins + 1), toUser);
    detail.binCounts = counts.counts;
    if (detail.kind == EdgeKind::Removed) {
        return detail;
    }
    if (detail.kind == EdgeKind::Symbolic) {
        detail.formula = textOf(layer.symbolic.at({edge.input, edge.output}));
    } else {
        detail.baseName = baseTitles.nameOf(layer.shape.base);
        detail.knots = mapped(knots, toUser);
        detail.curveAtKnots = curveAt(knots);
        addSplineParts(detail, layer, x, yScale);
        detail.basePart = mapped(detail.basePart, [&](double y) { return level + y; });
    }
    auto functions = functionLibrary();
    std::ranges::transform(typedFunctions, std::back_inserter(functions), findFunction);
    for (const auto& fit : fitterFor(network, edge, inputs).rank(functions)) {
        detail.fits.push_back(
            {fit.curve.function->name, textOf(fit.curve), fit.r2,
             mapped(x, [&](double at) { return level + yScale * fit.curve(at); })});
    }
    return detail;
}

PrunePreview previewPrune(const KanModel& model, double threshold, PrunedParts parts)
{
    const auto network = model.network();
    const Importance importance(network, model.probe());
    const auto quiet =
        silenced(network, importance, weakEdges(network, importance, threshold, parts));
    const auto pruned = compacted(quiet);
    const auto validate = model.validator();
    PrunePreview preview{threshold,           {},
                         network.liveEdges(), pruned.liveEdges(),
                         pruned.widths(),     validate(network),
                         validate(pruned)};
    for (int l = 0; l < network.depth(); ++l) {
        const auto& layer = network.layers[l];
        for (int i = 0; i < layer.inputs(); ++i) {
            for (int o = 0; o < layer.sums(); ++o) {
                preview.going.push_back(layer.isLive(i, o) && !quiet.layers[l].isLive(i, o));
            }
        }
    }
    return preview;
}

} // namespace vitrine
