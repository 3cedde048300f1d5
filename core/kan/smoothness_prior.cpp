#include "core/kan/smoothness_prior.h"

#include "core/numeric/linear_algebra.h"

#include <cmath>

namespace vitrine {
namespace {

/// Squared second differences, with a little of the coefficients' own size.
Matrix roughness(int bases)
{
    constexpr double size = 0.1;
    constexpr std::array stencil{1.0, -2.0, 1.0};
    Matrix s(bases, bases);
    for (int j = 0; j < bases; ++j) {
        s(j, j) += size;
        for (int a = 0; a < 3 && j + 2 < bases; ++a) {
            for (int b = 0; b < 3; ++b) {
                s(j + a, j + b) += stencil[a] * stencil[b];
            }
        }
    }
    return s;
}

} // namespace

SmoothnessPrior::SmoothnessPrior(const KanNetwork& network, const FreeParameters& free,
                                 std::vector<double> strengths)
    : m_shapes{Matrix(1, 1, 1)}, m_strengths(std::move(strengths))
{
    constexpr double startingStrength = 0.5;
    for (int l = 0; l < network.depth(); ++l) {
        const int bases = network.layers[l].shape.bases();
        m_shapes.push_back(roughness(bases));
        for (const auto& edge : free.edgesIn(l)) {
            // Numbered by feature, so that the strengths keep their meaning after a prune.
            const int group = 2 * (l == 0 ? 1 + network.sources[edge.id.input] : 0);
            if (!edge.symbolic) {
                m_blocks.push_back({edge.offset, group, l + 1});
            }
            if (!edge.symbolic && free.hasBaseScales()) {
                m_blocks.push_back({edge.offset + bases, group + 1, 0});
            }
        }
    }
    const std::size_t groups = 2 * (2 + std::ranges::max(network.sources));
    m_strengths.resize(std::max(groups, m_strengths.size()), startingStrength);
}

/// Calls visit(block, row, column, entry of S) for every entry that may be non-zero.
template <class Visit>
void SmoothnessPrior::forEntries(Visit visit) const
{
    for (const auto& block : m_blocks) {
        const auto& s = m_shapes[block.shape];
        for (int a = 0; a < s.rows; ++a) {
            for (int b = std::max(0, a - 2); b < std::min(s.rows, a + 3); ++b) {
                visit(block, block.offset + a, block.offset + b, s(a, b));
            }
        }
    }
}

double SmoothnessPrior::cost(std::span<const double> parameters) const
{
    double total = 0;
    forEntries([&](const Block& block, int a, int b, double s) {
        total += m_strengths[block.group] * s * parameters[a] * parameters[b];
    });
    return total;
}

void SmoothnessPrior::addTo(NormalEquations& equations, std::span<const double> parameters) const
{
    forEntries([&](const Block& block, int a, int b, double s) {
        const double entry = m_strengths[block.group] * s;
        equations.curvature(a, b) += entry;
        equations.gradient[a] += entry * parameters[b];
    });
    equations.cost += cost(parameters);
}

std::vector<double> SmoothnessPrior::reestimated(const Matrix& curvature,
                                                 std::span<const double> parameters,
                                                 std::optional<double> misfit,
                                                 int observations) const
{
    constexpr double mostChange = 2;
    // The evidence assumes that the fit is the only good one, and so asks for too little.
    constexpr double caution = 1.5;
    const auto covariance = inversePositive(curvature);
    if (!covariance) {
        return m_strengths;
    }
    // How many of a group's parameters the data determine: γ = count - strength · tr(H⁻¹ S).
    std::vector<double> determined(m_strengths.size());
    std::vector<double> energy(m_strengths.size());
    forEntries([&](const Block& block, int a, int b, double s) {
        determined[block.group] +=
            (a == b ? 1 : 0) - m_strengths[block.group] * s * (*covariance)(a, b);
        energy[block.group] += s * parameters[a] * parameters[b];
    });
    const double freedom = observations - std::reduce(determined.begin(), determined.end());
    const double noise = misfit ? *misfit / std::max(freedom, 0.1 * observations) : 1;
    auto strengths = m_strengths;
    for (std::size_t g = 0; g < strengths.size(); ++g) {
        // The two small terms keep a group that has shrunk to nothing from being lost for good.
        const double wanted =
            caution * noise * (std::max(determined[g], 0.0) + 0.1) / (energy[g] + 1e-4);
        strengths[g] = std::max(
            1e-16, std::clamp(wanted, strengths[g] / mostChange, strengths[g] * mostChange));
    }
    return strengths;
}

} // namespace vitrine
