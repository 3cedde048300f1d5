#include "core/kan/grid.h"

#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/numeric/linear_algebra.h"

#include <cmath>

namespace vitrine {
namespace {

/// The points that a spline is fitted on: the samples, then faint anchors in every interval.
///
/// Samples alone leave a basis function that few of them touch almost free, and least squares then
/// gives it an enormous coefficient. That is what makes the published recipe collapse
/// (docs/kan.md).
class FitPoints {
public:
    FitPoints(std::vector<double> samples, const SplineShape& shape, const double* knots)
        : m_shape(shape), m_samples(static_cast<int>(samples.size())), m_x(std::move(samples))
    {
        constexpr double anchorShare = 0.02;
        const int perInterval = shape.order + 1;
        for (int c = 0; c < shape.intervals; ++c) {
            for (int i = 0; i < perInterval; ++i) {
                m_x.push_back(std::lerp(knots[c], knots[c + 1], (i + 0.5) / perInterval));
            }
        }
        m_anchorWeight = anchorShare * m_samples / (shape.intervals * perInterval);
        m_basis = liveBasis(shape, knots, m_x);
    }

    const std::vector<double>& x() const { return m_x; }

    /// Calls body(point, basis function, weighted value) for every live function at every point.
    template <class Body>
    void forLive(Body body) const
    {
        for (int p = 0; p < m_basis.points; ++p) {
            const double weight = p < m_samples ? 1 : m_anchorWeight;
            m_basis.forLive(p, [&](int j, double value) { body(p, j, weight * value); });
        }
    }

    /// Bᵀ W B′, for another basis B′ at the same points.
    Matrix overlap(const LiveBasis& other) const
    {
        Matrix result(m_shape.bases(), other.shape.bases());
        forLive([&](int p, int j, double weighted) {
            double* row = result.row(j);
            other.forLive(p, [&](int m, double value) { row[m] += weighted * value; });
        });
        return result;
    }

    /// (Bᵀ W B + stiffness · samples · DᵀD)⁻¹ right, where D takes differences of neighbours.
    Matrix solve(const Matrix& right, double stiffness) const
    {
        auto normal = overlap(m_basis);
        for (int j = 1; j < normal.rows; ++j) {
            for (const auto& [a, b] : {std::pair(j - 1, j), {j, j - 1}}) {
                normal(a, a) += stiffness * m_samples;
                normal(a, b) -= stiffness * m_samples;
            }
        }
        auto solution = solvePositive(normal, right);
        if (!solution) {
            throw Error("A spline could not be refitted, because training has diverged. Try a "
                        "lower learning rate.");
        }
        return std::move(*solution);
    }

private:
    SplineShape m_shape;
    int m_samples;
    std::vector<double> m_x;
    double m_anchorWeight = 0;
    LiveBasis m_basis;
};

std::vector<double> knotsFor(const std::vector<double>& x, int count, double evenness)
{
    auto range = rangeOf(x);
    const double size = std::max({1.0, std::abs(range.low), std::abs(range.high)});
    const double margin = std::max(0.005 * range.span(), 1e-3 * size);
    range = {range.low - margin, range.high + margin};
    auto knots = evenlySpaced(range, count);
    if (evenness < 1) {
        // Some evenness always remains, since repeated values would make quantiles coincide.
        const double share = std::max(evenness, 0.02);
        const auto byQuantile = quantiles(x, count);
        for (int i = 1; i + 1 < count; ++i) {
            knots[i] = std::lerp(byQuantile[i], knots[i], share);
        }
    }
    return knots;
}

} // namespace

void placeGrid(KanLayer& layer, const Matrix& x, const GridPlacement& placement)
{
    auto shape = layer.shape;
    shape.intervals = placement.intervals > 0 ? placement.intervals : shape.intervals;
    Matrix knots(layer.inputs(), shape.knots());
    Matrix coef(layer.inputs() * shape.bases(), layer.sums());
    parallelFor(layer.inputs(), 4, [&](std::int64_t begin, std::int64_t end) {
        for (int i = static_cast<int>(begin); i < end; ++i) {
            auto samples = x.column(i);
            std::ranges::copy(knotsFor(samples, shape.knots(), placement.evenness), knots.row(i));
            const FitPoints points(std::move(samples), shape, knots.row(i));
            const auto oldBasis = liveBasis(layer.shape, layer.knots.row(i), points.x());
            Matrix old(layer.shape.bases(), layer.sums());
            std::copy_n(layer.coef.row(i * old.rows), old.values.size(), old.row(0));
            // An end interval can be so short that its outermost function hardly shows in it.
            constexpr double stiffness = 1e-8;
            const auto moved = product(points.solve(points.overlap(oldBasis), stiffness), old);
            std::ranges::copy(moved.values, coef.row(i * shape.bases()));
        }
    });
    layer.shape = shape;
    layer.knots = std::move(knots);
    layer.coef = std::move(coef);
}

void placeGrids(KanNetwork& network, const Matrix& features, const GridPlacement& placement)
{
    auto x = features.withColumns(network.sources);
    for (int l = 0; l < network.depth(); ++l) {
        auto& layer = network.layers[l];
        placeGrid(layer, x, placement);
        if (l + 1 < network.depth()) {
            x = layer.nodesFrom(layer.sumsAt(x));
        }
    }
}

void fitSpline(KanLayer& layer, int input, int sum, const std::vector<double>& x,
               const std::function<double(double)>& curve)
{
    const FitPoints points(x, layer.shape, layer.knots.row(input));
    std::vector<double> y(points.x().size());
    std::ranges::transform(points.x(), y.begin(), curve);
    Matrix right(layer.shape.bases(), 1);
    points.forLive([&](int p, int j, double weighted) { right(j, 0) += weighted * y[p]; });
    const auto coef = points.solve(right, 0);
    for (int j = 0; j < coef.rows; ++j) {
        layer.coef(input * coef.rows + j, sum) = coef(j, 0);
    }
    layer.remove(input, sum);
    layer.baseScale(input, sum) = 0;
    layer.splineScale(input, sum) = layer.mask(input, sum) = 1;
}

} // namespace vitrine
