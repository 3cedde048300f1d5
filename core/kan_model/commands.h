#pragma once

#include "core/kan/edge_id.h"
#include "core/run/command.h"

/// The edits of a KAN. docs/command-line.md lists their script forms.
namespace vitrine {

struct RemoveEdge : EdgeId {
    static constexpr auto verb = "remove-edge";
};
VITRINE_COMMAND_ARGUMENTS(RemoveEdge, layer, input, output)

struct RemoveNode : NodeId {
    static constexpr auto verb = "remove-node";
};
VITRINE_COMMAND_ARGUMENTS(RemoveNode, layer, node)

/// Removes what is less important than `threshold`. A negative one asks for as much pruning as the
/// validation score allows.
struct Prune {
    static constexpr auto verb = "prune";
    double threshold = -1;
    std::string parts = "edges"; ///< or "nodes", or "inputs"
};
VITRINE_COMMAND_ARGUMENTS(Prune, threshold, parts)

struct FixEdge : EdgeId {
    static constexpr auto verb = "fix";
    std::string function = {};
};
VITRINE_COMMAND_ARGUMENTS(FixEdge, layer, input, output, function)

struct UnfixEdge : EdgeId {
    static constexpr auto verb = "unfix";
};
VITRINE_COMMAND_ARGUMENTS(UnfixEdge, layer, input, output)

/// Fixes every spline edge to a function: one of `functions`, or of the library if that is empty.
struct SnapAll {
    static constexpr auto verb = "symbolic";
    std::vector<std::string> functions = {};
    bool library = false; ///< whether the library is on offer too, beside `functions`
};
VITRINE_COMMAND_ARGUMENTS(SnapAll, functions, library)

/// Gives every grid this many intervals, or twice as many as now if 0.
struct Refine {
    static constexpr auto verb = "refine";
    int grid = 0;
};
VITRINE_COMMAND_ARGUMENTS(Refine, grid)

/// Fits every constant, and every remaining spline, together.
struct Refit {
    static constexpr auto verb = "refit";
};

/// Replaces a table's network with one of symbolic edges that computes a formula of its inputs.
struct UseFormula {
    static constexpr auto verb = "use-formula";
    std::string formula;
};
VITRINE_COMMAND_ARGUMENTS(UseFormula, formula)

struct UpdateGrids {
    static constexpr auto verb = "update-grids";
};

struct AddNode {
    static constexpr auto verb = "add-node";
    int layer = 1;
    bool product = false;
    int count = 1;
};
VITRINE_COMMAND_ARGUMENTS(AddNode, layer, product, count)

struct AddLayer {
    static constexpr auto verb = "add-layer";
};

} // namespace vitrine
