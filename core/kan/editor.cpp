#include "core/kan/editor.h"

#include "core/formula/curve_fit.h"
#include "core/kan/commands.h"
#include "core/kan/grid.h"
#include "core/kan/pruning.h"
#include "core/kan/reshaping.h"

namespace vitrine {
namespace {

/// One function for each command, which changes the network and says what it did.
class Editor {
public:
    Editor(const KanModel& model, const ModelSetup& setup, const Progress& progress)
        : m_setup(setup), m_progress(progress), m_network(model.network()), m_probe(model.probe()),
          m_importance(m_network, m_probe), m_validate(model.validator()),
          m_before(m_validate(m_network))
    {
    }

    EditedNetwork finish(const std::string& done)
    {
        const auto after = m_validate(m_network);
        if (!std::isfinite(after.value)) {
            throw Error("That edit would make the predictions infinite, so it was not made.");
        }
        return {std::move(m_network),
                fmt::format("{}: validation {} → {}", done, m_before.text(), after.number())};
    }

    std::string operator()(const RemoveEdge& edge)
    {
        requireLive(edge);
        m_network = without({edge});
        return "Remove an edge";
    }

    std::string operator()(const RemoveNode& node)
    {
        m_network = without(edgesOf(m_network, node));
        return node.layer == 0 ? "Remove an input" : "Remove a node";
    }

    std::string operator()(const Prune& prune)
    {
        const int before = m_network.liveEdges();
        const double threshold = prune.threshold >= 0 ? prune.threshold : harmlessThreshold(prune);
        m_network = without(weakParts(prune.parts, threshold));
        return fmt::format("Prune from {} to {} edges", before, m_network.liveEdges());
    }

    std::string operator()(const FixEdge& edge)
    {
        requireLive(edge);
        const auto fit = fitterFor(edge).fit(findFunction(edge.function));
        if (!fit) {
            throw Error("{} is not defined over all of this edge's inputs.", edge.function);
        }
        m_network.layers[edge.layer].fix(edge.input, edge.output, fit->curve);
        return "Fix an edge to " + edge.function;
    }

    std::string operator()(const UnfixEdge& edge)
    {
        m_network.require(edge);
        auto& layer = m_network.layers[edge.layer];
        if (layer.kind(edge.input, edge.output) != EdgeKind::Symbolic) {
            throw Error("That edge is not fixed to a function.");
        }
        const auto curve = layer.symbolic.at({edge.input, edge.output});
        fitSpline(layer, edge.input, edge.output, inputsOf(edge), curve);
        return "Unfix an edge";
    }

    std::string operator()(const SnapAll& snap)
    {
        auto functions = snap.functions.empty() ? functionLibrary() : Functions();
        for (const auto& name : snap.functions) {
            functions.push_back(findFunction(name));
        }
        std::vector<EdgeId> edges;
        for (int l = 0; l < m_network.depth(); ++l) {
            forLiveEdges(m_network.layers[l], [&](int i, int o) {
                if (m_network.layers[l].kind(i, o) == EdgeKind::Spline) {
                    edges.push_back({l, i, o});
                }
            });
        }
        constexpr std::int64_t chunk = 64;
        std::vector<std::vector<CurveFit>> fits(chunk);
        for (std::int64_t start = 0; start < std::ssize(edges); start += chunk) {
            m_progress.report("Snapping edges", 1.0 * start / std::ssize(edges));
            const auto count = std::min(chunk, std::ssize(edges) - start);
            parallelFor(count, 1, [&](std::int64_t begin, std::int64_t end) {
                for (auto e = begin; e < end; ++e) {
                    fits[e] = fitterFor(edges[start + e]).rank(functions);
                }
            });
            for (int e = 0; e < count; ++e) {
                if (const auto& edge = edges[start + e]; !fits[e].empty()) {
                    m_network.layers[edge.layer].fix(edge.input, edge.output,
                                                     simplestGoodFit(fits[e]).curve);
                }
            }
        }
        return fmt::format("Snap {} edges", edges.size());
    }

    std::string operator()(const Refine& refine)
    {
        const int intervals =
            refine.grid != 0 ? refine.grid : 2 * m_network.layers.front().shape.intervals;
        if (intervals < 1 || intervals > maxSplineIntervals) {
            throw Error("A grid has from 1 to {} intervals, not {}.", maxSplineIntervals,
                        intervals);
        }
        requireMemory(100.0 * intervals * m_network.liveEdges(), "So fine a grid");
        placeGrids(m_network, m_probe, {intervals, evenness()});
        return fmt::format("Refine to {} intervals", intervals);
    }

    std::string operator()(const UpdateGrids& /*update*/)
    {
        placeGrids(m_network, m_probe, {0, evenness()});
        return "Update the grids";
    }

    std::string operator()(const AddNode& add)
    {
        auto random = randomFor(m_setup.seed, Stream::Edit, m_network.liveEdges());
        addNode(m_network, add.layer, add.product ? 2 : 1, m_probe, random);
        return add.product ? "Add a product node" : "Add a node";
    }

    std::string operator()(const AddLayer& /*add*/)
    {
        addLayer(m_network, m_probe);
        return "Add a layer";
    }

private:
    double evenness() const { return m_setup.settings.number("grid_evenness"); }

    void requireLive(EdgeId edge) const
    {
        m_network.require(edge);
        if (!m_network.layers[edge.layer].isLive(edge.input, edge.output)) {
            throw Error("That edge has been removed.");
        }
    }

    std::vector<double> inputsOf(EdgeId edge) const
    {
        return m_importance.activations[edge.layer].column(edge.input);
    }

    CurveFitter fitterFor(EdgeId edge) const
    {
        const auto x = inputsOf(edge);
        return {x, m_network.layers[edge.layer].curvesAt(edge.input, x).column(edge.output)};
    }

    KanNetwork without(const std::vector<EdgeId>& edges) const
    {
        return compacted(silenced(m_network, m_importance, edges));
    }

    std::vector<EdgeId> weakParts(const std::string& parts, double threshold) const
    {
        if (parts == "edges") {
            return weakEdges(m_network, m_importance, threshold);
        }
        if (parts != "nodes" && parts != "inputs") {
            throw Error(R"(Pruning takes edges, nodes or inputs, not "{}".)", parts);
        }
        std::vector<int> columns(parts == "inputs" ? 1 : m_network.depth() - 1);
        std::iota(columns.begin(), columns.end(), parts == "inputs" ? 0 : 1);
        return edgesOfWeakNodes(m_network, m_importance, threshold, columns);
    }

    /// The largest threshold that costs at most half a point of the validation score.
    double harmlessThreshold(const Prune& prune) const
    {
        constexpr double allowedLoss = 0.005;
        constexpr int halvings = 10;
        Interval exponent{-6, 1};
        for (int i = 0; i < halvings; ++i) {
            m_progress.report("Pruning", 1.0 * i / halvings);
            const double middle = exponent.at(0.5);
            const auto score = m_validate(without(weakParts(prune.parts, std::pow(10, middle))));
            (score.value >= m_before.value - allowedLoss ? exponent.low : exponent.high) = middle;
        }
        return std::pow(10, exponent.low);
    }

    const ModelSetup& m_setup;
    const Progress& m_progress;
    KanNetwork m_network;
    Matrix m_probe;
    Importance m_importance;
    std::function<Validation(const KanNetwork&)> m_validate;
    Validation m_before;
};

} // namespace

std::optional<EditedNetwork> editNetwork(const KanModel& model, const ModelSetup& setup,
                                         const Command& command, const Progress& progress)
{
    const auto edit = command.asOneOf<RemoveEdge, RemoveNode, Prune, FixEdge, UnfixEdge, SnapAll,
                                      Refine, UpdateGrids, AddNode, AddLayer>();
    if (!edit) {
        return std::nullopt;
    }
    Editor editor(model, setup, progress);
    return editor.finish(std::visit(editor, *edit));
}

} // namespace vitrine
