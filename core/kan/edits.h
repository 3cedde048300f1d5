#pragma once

#include "core/base/name_table.h"
#include "core/kan/edge_id.h"

#include <string>
#include <variant>
#include <vector>

/// The edits of a KAN. A script names each by its verb.
namespace vitrine {

struct RemoveEdge : EdgeId {
    static constexpr auto verb = "remove-edge";
};

struct RemoveNode : NodeId {
    static constexpr auto verb = "remove-node";
};

enum class PrunedParts { Edges, Nodes, Inputs };
inline const NameTable<PrunedParts> prunedPartsNames{
    {PrunedParts::Edges, "edges"}, {PrunedParts::Nodes, "nodes"}, {PrunedParts::Inputs, "inputs"}};

/// Removes what is less important than `threshold`. A negative one asks for as much pruning as the
/// validation score allows.
struct Prune {
    static constexpr auto verb = "prune";
    double threshold = -1;
    PrunedParts parts = PrunedParts::Edges;
};

struct FixEdge : EdgeId {
    static constexpr auto verb = "fix";
    std::string function = {};
};

struct UnfixEdge : EdgeId {
    static constexpr auto verb = "unfix";
};

/// Fixes every spline edge to a function: one of `functions`, or of the library if that is empty.
struct SnapAll {
    static constexpr auto verb = "symbolic";
    std::vector<std::string> functions = {};
    bool library = false; ///< whether the library is on offer too, beside `functions`
};

/// Gives every grid this many intervals, or twice as many as now if 0.
struct Refine {
    static constexpr auto verb = "refine";
    int grid = 0;
};

/// Fits every constant, and every remaining spline, together.
struct Refit {
    static constexpr auto verb = "refit";
};

struct UpdateGrids {
    static constexpr auto verb = "update-grids";
};

struct AddNode {
    static constexpr auto verb = "add-node";
    int layer = 1;
    bool product = false;
    int count = 1;
};

struct AddLayer {
    static constexpr auto verb = "add-layer";
};

using KanEdit = std::variant<RemoveEdge, RemoveNode, Prune, FixEdge, UnfixEdge, SnapAll, Refit,
                             Refine, UpdateGrids, AddNode, AddLayer>;

} // namespace vitrine
