#include "core/kan/editor.h"

#include "core/base/room.h"
#include "core/formula/curve_fit.h"
#include "core/kan/grid.h"
#include "core/kan/pruning.h"
#include "core/kan/reshaping.h"
#include "core/kan/snapping.h"

namespace vitrine {
namespace {

constexpr int refitSteps = 100;

/// One function for each edit, which changes the network and says what it did.
class Editor {
public:
    Editor(const KanModel& model, const EditOptions& options, const Progress& progress)
        : m_model(model), m_options(options), m_progress(progress), m_network(model.network()),
          m_probe(model.probe()), m_importance(m_network, m_probe), m_validate(model.validator()),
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
        m_network = prune.threshold >= 0
                        ? without(weakEdges(m_network, m_importance, prune.threshold, prune.parts))
                        : prunedHarmlessly(prune.parts);
        return fmt::format("Prune from {} to {} edges", before, m_network.liveEdges());
    }

    std::string operator()(const FixEdge& edge)
    {
        requireLive(edge);
        const auto fit =
            fitterFor(m_network, edge, inputsOf(edge)).fit(findFunction(edge.function));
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
        auto functions = snap.functions.empty() || snap.library ? functionLibrary() : Functions();
        for (const auto& name : snap.functions) {
            functions.push_back(findFunction(name));
        }
        const int splines = snapSplines(m_network, m_model, functions, m_progress);
        const int rows = m_model.refit(m_network, refitSteps, m_progress);
        return fmt::format("Snap {} edges{}", splines,
                           rows > 0 ? fmt::format(" and refit on {} complete rows", rows) : "");
    }

    std::string operator()(const Refit& /*refit*/)
    {
        const int rows = m_model.refit(m_network, refitSteps, m_progress);
        if (rows == 0) {
            throw Error(
                "Only a small KAN on a table can be refitted at once. Train this one instead.");
        }
        return fmt::format("Refit on {} rows", rows);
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
        placeGrids(m_network, m_probe, {intervals, m_options.gridEvenness});
        return fmt::format("Refine to {} intervals", intervals);
    }

    std::string operator()(const UpdateGrids& /*update*/)
    {
        placeGrids(m_network, m_probe, {0, m_options.gridEvenness});
        return "Update the grids";
    }

    std::string operator()(const AddNode& add)
    {
        if (add.count < 1 || add.count > maxWidth) {
            throw Error("From 1 to {} nodes can be added at once, not {}.", maxWidth, add.count);
        }
        auto random = randomFor(m_options.seed, Stream::Edit, m_network.liveEdges());
        for (int added = 0; added < add.count; ++added) {
            m_progress.report("Adding nodes", 1.0 * added / add.count);
            addNode(m_network, add.layer, add.product ? 2 : 1, m_probe, random);
        }
        const std::string node = add.product ? "product node" : "node";
        return add.count == 1 ? "Add a " + node : fmt::format("Add {} {}s", add.count, node);
    }

    std::string operator()(const AddLayer& /*add*/)
    {
        addLayer(m_network, m_probe);
        return "Add a layer";
    }

private:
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

    KanNetwork without(const std::vector<EdgeId>& edges) const
    {
        return compacted(silenced(m_network, m_importance, edges));
    }

    /// Pruned at the largest threshold that the validation score bears: half a point of accuracy,
    /// or a tenth more squared error. A model that can is refitted first.
    KanNetwork prunedHarmlessly(PrunedParts parts) const
    {
        constexpr int halvings = 8;
        constexpr int recoverySteps = 9;
        constexpr int quickToRefit = 600;
        const bool accuracy = m_before.measure == Validation::Measure::Accuracy;
        const double least =
            m_before.value - (accuracy ? 0.005 : 0.1 * (1 - m_before.value) + 1e-7);
        auto best = m_network;
        std::map<std::size_t, bool> bearable{{0, true}};
        Interval exponent{-4.5, 0.5};
        for (int i = 0; i < halvings; ++i) {
            m_progress.report("Pruning", 1.0 * i / halvings);
            const double middle = exponent.at(0.5);
            const auto weak = weakEdges(m_network, m_importance, std::pow(10, middle), parts);
            if (!bearable.contains(weak.size())) {
                auto pruned = without(weak);
                if (m_validate(pruned).value < least && pruned.parameterCount() <= quickToRefit) {
                    m_model.refit(pruned, recoverySteps, {{}, m_progress.stop});
                }
                bearable[weak.size()] = m_validate(pruned).value >= least;
                if (bearable[weak.size()]) {
                    best = std::move(pruned);
                }
            }
            (bearable[weak.size()] ? exponent.low : exponent.high) = middle;
        }
        return best;
    }

    const KanModel& m_model;
    EditOptions m_options;
    const Progress& m_progress;
    KanNetwork m_network;
    Matrix m_probe;
    Importance m_importance;
    std::function<Validation(const KanNetwork&)> m_validate;
    Validation m_before;
};

} // namespace

EditedNetwork editNetwork(const KanModel& model, const KanEdit& edit, const EditOptions& options,
                          const Progress& progress)
{
    Editor editor(model, options, progress);
    return editor.finish(std::visit(editor, edit));
}

} // namespace vitrine
