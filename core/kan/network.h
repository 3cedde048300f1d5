#pragma once

#include "core/base/random.h"
#include "core/formula/function.h"
#include "core/kan/edge_id.h"
#include "core/kan/spline_kernel.h"
#include "core/numeric/matrix.h"

#include <map>

namespace vitrine {

/// sum_o = bias_o + Σ_i φ_io(x_i). Each node of the next column is one sum, or a product of
/// several.
struct KanLayer {
    SplineShape shape;
    Matrix knots;       ///< [inputs, knots]
    Matrix coef;        ///< [inputs · bases, sums]
    Matrix baseScale;   ///< [inputs, sums]
    Matrix splineScale; ///< [inputs, sums]
    Matrix mask;        ///< [inputs, sums]: 1 where the edge is a spline
    std::vector<double> bias;
    std::vector<int> arity; ///< for each node, how many consecutive sums it multiplies
    std::map<std::pair<int, int>, SymbolicCurve> symbolic; ///< by input and sum

    KanLayer() = default;
    /// Every edge is a spline that is zero everywhere.
    KanLayer(const SplineShape& splineShape, int inputs, std::vector<int> nodeArity, Interval grid);

    int inputs() const { return mask.rows; }
    int sums() const { return mask.columns; }
    int nodes() const { return static_cast<int>(arity.size()); }
    /// The sums of a node are firstSum(node) .. firstSum(node + 1) - 1.
    int firstSum(int node) const;
    std::vector<int> nodeOfEachSum() const;

    EdgeKind kind(int input, int sum) const;
    bool isLive(int input, int sum) const { return kind(input, sum) != EdgeKind::Removed; }
    /// Whether every edge from the input is a multiple of the base function.
    bool hasBaseOnly(int input) const;
    void remove(int input, int sum);
    void fix(int input, int sum, SymbolicCurve curve);
    void scaleSum(int sum, double factor);

    SplineLayerView<double> view() const;
    /// [rows, inputs] → [rows, sums]
    /// `magnitudes`, if given, is [inputs, sums] of zeros, and gets each spline's mean |φ|.
    Matrix sumsAt(const Matrix& x, double* magnitudes = nullptr) const;
    /// Adds the symbolic edges and the bias to the sums of the spline edges.
    void completeSums(const Matrix& x, Matrix& sums) const;
    /// [rows, sums] → [rows, nodes]
    Matrix nodesFrom(Matrix sums) const;
    /// The curves of all the edges that leave one input: [points, sums].
    Matrix curvesAt(int input, std::span<const double> x) const;
};

/// A Kolmogorov-Arnold network as plain values. Edits, pictures, exports and a table's training
/// all work on this; KanHead holds an image classifier's as tensors.
struct KanNetwork {
    std::vector<int> sources; ///< the feature that each input reads; pruning drops some
    std::vector<KanLayer> layers;

    int depth() const { return static_cast<int>(layers.size()); }
    int liveEdges() const;
    std::int64_t parameterCount() const;
    std::vector<int> widths() const;

    /// [rows, features] → the values of each column of nodes, inputs and outputs included.
    std::vector<Matrix> activations(const Matrix& features) const;
    Matrix predict(const Matrix& features) const;

    /// Throws if there is no such edge.
    void require(EdgeId edge) const;
};

/// Calls body(input, sum) for each edge of the layer that has not been removed.
template <class Body>
void forLiveEdges(const KanLayer& layer, Body body)
{
    for (int i = 0; i < layer.inputs(); ++i) {
        for (int o = 0; o < layer.sums(); ++o) {
            if (layer.isLive(i, o)) {
                body(i, o);
            }
        }
    }
}

/// An untrained network. The last `products` nodes of each hidden layer multiply two sums.
KanNetwork randomNetwork(const std::vector<int>& widths, int products, const SplineShape& shape,
                         Interval grid, Random& random);

} // namespace vitrine
