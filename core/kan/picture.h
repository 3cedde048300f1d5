#pragma once

#include "core/formula/curve_fit.h"
#include "core/kan/edits.h"
#include "core/kan/kan_model.h"

#include <array>

/// What the views show of a KAN: plain values, in the user's names and units.
namespace vitrine {

struct NodePicture {
    std::string name;
    double importance = 0;
    int arity = 1;
    Interval range; ///< of its values, on the model's scale
    Axis axis;
};

struct EdgePicture {
    static constexpr int points = 24;

    EdgeId id;
    int target = 0; ///< the node that its sum belongs to
    EdgeKind kind = EdgeKind::Spline;
    float importance = 0;
    FunctionPtr function;              ///< of a symbolic edge
    std::array<float, points> curve{}; ///< evenly over the range of its input node
    /// In the user's units: its node's bias if the node has no other edge, so that the two add up
    /// to the node's value; otherwise 0.
    double level = 0;
};

struct NetworkPicture {
    std::vector<std::vector<NodePicture>> columns;
    std::vector<EdgePicture> edges; ///< ordered by id, removed ones included
    int liveEdges = 0;

    const NodePicture& from(const EdgePicture& edge) const
    {
        return columns[edge.id.layer][edge.id.input];
    }
    const NodePicture& to(const EdgePicture& edge) const
    {
        return columns[edge.id.layer + 1][edge.target];
    }
    /// Its place in `edges`, or -1.
    int indexOf(EdgeId id) const;
};

struct FitPicture {
    std::string function;
    std::string text;
    double r2 = 0;
    std::vector<double> y;
};

/// The curves are all given at `x`.
struct EdgeDetail {
    EdgeId id;
    EdgeKind kind = EdgeKind::Spline;
    std::string from;
    std::string to;
    std::string formula; ///< of a symbolic edge
    std::string baseName;
    bool logarithmic = false;
    std::vector<double> x;
    std::vector<double> curve;
    std::vector<double> basePart;
    std::vector<double> splinePart;
    std::vector<std::vector<double>> basisFunctions; ///< each times its coefficient
    std::vector<double> knots;
    std::vector<double> curveAtKnots;
    std::vector<double> binEdges;
    std::vector<double> binCounts;
    std::vector<FitPicture> fits;
};

struct PrunePreview {
    double threshold = 0;
    std::vector<bool> going; ///< in the order of NetworkPicture::edges
    int edgesBefore = 0;
    int edgesAfter = 0;
    std::vector<int> widthsAfter;
    Validation before;
    Validation after;
};

/// These two work without the data, from inputs spread evenly over the grids.
NetworkPicture pictureOf(const KanModel& model);
EdgeDetail detailOf(const KanModel& model, EdgeId edge,
                    const std::vector<std::string>& typedFunctions = {});

PrunePreview previewPrune(const KanModel& model, double threshold,
                          PrunedParts parts = PrunedParts::Edges);

} // namespace vitrine
