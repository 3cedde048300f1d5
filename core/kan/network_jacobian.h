#pragma once

#include "core/kan/network.h"

namespace vitrine {

/// The numbers of a network that least squares may change, as one vector: for each spline edge its
/// coefficients and base scale, for each symbolic edge a, b, c and d, and each bias.
class FreeParameters {
public:
    struct Edge {
        EdgeId id;
        int offset = 0;
        bool symbolic = false;
    };

    /// The network's spline scales must be 1: see foldSplineScales().
    FreeParameters(const KanNetwork& network, bool baseScales, bool biases);

    int count() const { return m_count; }
    bool hasBaseScales() const { return m_baseScales; }
    const std::vector<Edge>& edgesIn(int layer) const { return m_edges[layer]; }

    std::vector<double> read(KanNetwork network) const;
    void write(std::span<const double> values, KanNetwork& network) const;

    /// The outputs for some rows of features. Row r · outputs + k of `jacobian` gets the slopes of
    /// output k of row r; it must be zero beforehand.
    Matrix linearise(const KanNetwork& network, const Matrix& features, Matrix& jacobian) const;

private:
    template <class Visit>
    void forEach(KanNetwork& network, Visit visit) const;

    bool m_baseScales;
    std::vector<std::vector<Edge>> m_edges;
    std::vector<int> m_biasOffsets; ///< for each layer; empty if the biases are frozen
    int m_count = 0;
};

/// From slopes by node to slopes by sum: each factor of a product is weighted by the others.
/// `byNode` has `outputs` rows for each row of `sums`.
Matrix throughProducts(const KanLayer& layer, const Matrix& sums, const Matrix& byNode,
                       int outputs);

/// Multiplies each spline's scale into its coefficients.
KanNetwork foldSplineScales(KanNetwork network);

} // namespace vitrine
