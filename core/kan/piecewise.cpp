#include "core/kan/piecewise.h"

#include "core/kan/reshaping.h"

namespace vitrine {
namespace {

/// The polynomial through the points, lowest power first, by Newton's divided differences.
std::vector<double> interpolate(const std::vector<double>& t, std::vector<double> y)
{
    const int count = static_cast<int>(t.size());
    for (int level = 1; level < count; ++level) {
        for (int i = count - 1; i >= level; --i) {
            y[i] = (y[i] - y[i - 1]) / (t[i] - t[i - level]);
        }
    }
    for (int node = count - 2; node >= 0; --node) {
        for (int i = node; i < count - 1; ++i) {
            y[i] -= t[node] * y[i + 1];
        }
    }
    return y;
}

} // namespace

PiecewisePolynomial piecewiseForm(const KanLayer& layer, int input, int sum)
{
    auto edge = rearranged(layer, {input}, {sum}, {1});
    const auto& shape = edge.shape;
    if (shape.base == BaseFunction::Silu) {
        edge.baseScale(0, 0) = 0;
    }
    auto breaks = edge.knots.values;
    const double spacing = (breaks.back() - breaks.front()) / shape.intervals;
    for (int i = 0; i < shape.order && shape.tails == Tails::Zero; ++i) {
        breaks.insert(breaks.begin(), breaks.front() - spacing);
        breaks.push_back(breaks.back() + spacing);
    }
    const int count = static_cast<int>(breaks.size());
    Matrix pieces(count + 1, shape.order + 1);
    for (int p = 0; p <= count; ++p) {
        const bool isTail = p == 0 || p == count;
        const double origin = breaks[std::max(p - 1, 0)];
        const double width =
            isTail ? (p == 0 ? -1 : 1) * spacing * shape.intervals : breaks[p] - origin;
        auto t = evenlySpaced({0.02 * width, 0.98 * width}, isTail ? 2 : shape.order + 1);
        auto x = t;
        for (std::size_t i = 0; i < t.size(); ++i) {
            x[i] += origin;
            t[i] = x[i] - origin;
        }
        std::ranges::copy(interpolate(t, edge.curvesAt(0, x).values),
                          std::reverse_iterator(pieces.row(p + 1)));
    }
    return {std::move(breaks), std::move(pieces)};
}

} // namespace vitrine
