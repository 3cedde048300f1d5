#pragma once

#include "core/kan/network_jacobian.h"
#include "core/numeric/least_squares.h"

#include <optional>

namespace vitrine {

/// A quadratic penalty that keeps splines calm: Σ_g strength_g θᵀ S_g θ.
///
/// Each input has two groups g, one for the roughness of its splines and one for their base scales;
/// the later layers share two more. The strengths are set by the evidence (MacKay 1992), so they
/// vanish on exact data, and switch off inputs or curvature that the data do not support.
class SmoothnessPrior {
public:
    /// Groups that `strengths` does not reach get a starting one.
    SmoothnessPrior(const KanNetwork& network, const FreeParameters& free,
                    std::vector<double> strengths);

    double cost(std::span<const double> parameters) const;
    void addTo(NormalEquations& equations, std::span<const double> parameters) const;

    /// `curvature` includes this prior. `misfit` is the squared error over `observations` values;
    /// without it, the noise is taken to be 1, as for a likelihood.
    std::vector<double> reestimated(const Matrix& curvature, std::span<const double> parameters,
                                    std::optional<double> misfit, int observations) const;
    const std::vector<double>& strengths() const { return m_strengths; }

private:
    struct Block {
        int offset = 0;
        int group = 0;
        int shape = 0; ///< an index into m_shapes
    };

    template <class Visit>
    void forEntries(Visit visit) const;

    std::vector<Matrix> m_shapes; ///< S for a base scale, then for each layer's coefficients
    std::vector<Block> m_blocks;
    std::vector<double> m_strengths;
};

} // namespace vitrine
