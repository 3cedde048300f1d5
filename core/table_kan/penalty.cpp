#include "core/table_kan/penalty.h"

#include <numbers>

namespace vitrine {

double penaliseMagnitudes(const Penalties& penalties, const KanLayer& layer, Matrix& magnitudes)
{
    const auto spanOf = [&](int i) {
        return layer.knots(i, layer.shape.intervals) - layer.knots(i, 0) + Penalties::leastSpan;
    };
    double total = Penalties::leastTotal;
    for (int i = 0; i < layer.inputs(); ++i) {
        for (double& size : std::span(magnitudes.row(i), magnitudes.columns)) {
            total += size /= spanOf(i);
        }
    }
    // With h(p) = -p log₂ p, the entropy's slope by m is (h′(p) - Σ p h′(p)) / total.
    double value = 0;
    double meanRise = 0;
    for (double& size : magnitudes.values) {
        if (size == 0) {
            continue;
        }
        const double share = size / total;
        const double bits = -std::log2(share + Penalties::leastShare);
        const double rise = bits - share / ((share + Penalties::leastShare) * std::numbers::ln2);
        const double small = std::min(size, penalties.smallMagnitude);
        value += penalties.l1 * (size + (penalties.smallFactor - 1) * small) +
                 penalties.entropy * share * bits;
        meanRise += share * rise;
        size = penalties.l1 * (size == small ? penalties.smallFactor : 1) +
               penalties.entropy * rise / total;
    }
    for (int i = 0; i < layer.inputs(); ++i) {
        for (double& slope : std::span(magnitudes.row(i), magnitudes.columns)) {
            slope = penalties.lambda * (slope - penalties.entropy * meanRise / total) / spanOf(i);
        }
    }
    return penalties.lambda * value;
}

double penaliseCoefficients(const Penalties& penalties, const KanLayer& layer, Matrix& slopes)
{
    const int bases = layer.shape.bases();
    double value = 0;
    for (int row = 0; row < layer.coef.rows; ++row) {
        for (int o = 0; o < layer.sums(); ++o) {
            const double weight = penalties.lambda * layer.mask(row / bases, o);
            const double bySize = weight * penalties.coef / bases;
            value += bySize * std::abs(layer.coef(row, o));
            slopes(row, o) += bySize * signOf(layer.coef(row, o));
            if (row % bases > 0) {
                const double byRise = weight * penalties.coefDiff / (bases - 1);
                const double rise = layer.coef(row, o) - layer.coef(row - 1, o);
                value += byRise * std::abs(rise);
                slopes(row, o) += byRise * signOf(rise);
                slopes(row - 1, o) -= byRise * signOf(rise);
            }
        }
    }
    return value;
}

} // namespace vitrine
