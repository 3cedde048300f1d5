#include "core/kan/spline_kernel.h"

#include "core/base/compute.h"
#include "core/kan/coarse_spline_kernel.h"

#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kan/spline_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/kan/spline_basis_inl.h"
#include "core/kan/spline_edges_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

/// Below this many vector operations, a second thread costs more than it saves.
constexpr std::int64_t workPerThread = 3000;

enum class Tally { None, Magnitude, Moments };

/// Row order + j belongs to basis function j; the `order` rows of zeros on each side stand for the
/// functions that the tails lack. The last row belongs to the base function.
template <class T>
struct EdgeTable : Rows<T>, EdgeRows<T> {
    explicit EdgeTable(const SplineLayerView<T>& view)
        : Rows<T>(baseRowOf(view.shape) + 1, view.outputs),
          EdgeRows<T>{view, (*this)[view.shape.order], (*this)[baseRowOf(view.shape)]}
    {
    }

    static int baseRowOf(const SplineShape& shape) { return shape.bases() + 2 * shape.order; }
};

/// One point's live functions, or their slopes, spread over the lanes.
template <class T, class Order>
struct Blend {
    using D = hn::ScalableTag<T>;

    template <class Block>
    HWY_INLINE Blend(const Block& block, int point, Order splineOrder) : order(splineOrder)
    {
        for (int j = 0; j <= order + 1; ++j) {
            weights[j] = hn::Set(D(), block[j][point]);
        }
    }

    /// Σ_j weight_j live[j] + weight_base base
    HWY_INLINE hn::Vec<D> of(const T* live, const T* base, int width) const
    {
        auto sum = hn::Mul(weights[order + 1], hn::Load(D(), base));
        for (int j = 0; j <= order; ++j) {
            sum = hn::MulAdd(weights[j], hn::Load(D(), live + j * width), sum);
        }
        return sum;
    }

    Order order;
    hn::Vec<D> weights[maxSplineOrder + 2];
};

/// Adds the sums over these rows to `tallies`: row i for input i, and row inputs + i for squares.
template <Tally Kind, class T, class Order>
void forwardRows(const SplineForward<T>& job, Order order, int begin, int end, Rows<T>& tallies)
{
    const auto& layer = job.layer;
    BasisBlock<T, Order> basis(layer.shape, order);
    EdgeTable<T> table(layer);
    Rows<T> sums(std::min(basis.capacity, end - begin), layer.outputs);
    const int width = table.width();
    const T* base = table.base;
    const T* rows = table[0];

    for (std::ptrdiff_t start = begin; start < end; start += basis.capacity) {
        const int count = std::min<int>(basis.capacity, end - start);
        sums.clear();
        for (int i = 0; i < layer.inputs; ++i) {
            basis.setKnots(layer.knots + i * layer.shape.knots());
            basis.template evaluate<false>(job.x + start * layer.inputs + i, layer.inputs, count);
            table.fill(i);
            T* firsts = Kind == Tally::None ? nullptr : tallies[i];
            T* seconds = Kind == Tally::Moments ? tallies[layer.inputs + i] : nullptr;
            T* sum = sums[0];
            for (int p = 0; p < count; ++p, sum += width) {
                const Blend<T, Order> blend(basis.value, p, order);
                const T* live = rows + basis.cell[p] * width;
                for (int o = 0; o < width; o += lanes<T>()) {
                    const auto phi = blend.of(live + o, base + o, width);
                    addTo(sum + o, phi);
                    if constexpr (Kind == Tally::Magnitude) {
                        addTo(firsts + o, hn::Abs(phi));
                    } else if constexpr (Kind == Tally::Moments) {
                        addTo(firsts + o, phi);
                        addTo(seconds + o, hn::Mul(phi, phi));
                    }
                }
            }
        }
        for (int p = 0; p < count; ++p) {
            std::copy_n(sums[p], layer.outputs, job.y + (start + p) * layer.outputs);
        }
    }
}

template <class T>
std::int64_t workOf(const SplineLayerView<T>& layer, int rows)
{
    return std::int64_t(rows) * layer.inputs * (paddedToLanes<T>(layer.outputs) / lanes<T>());
}

template <Tally Kind, class T, class Order>
void forwardWith(const SplineForward<T>& job, Order order)
{
    const auto& layer = job.layer;
    const int parts = static_cast<int>(
        std::clamp<std::int64_t>(workOf(layer, job.rows) / workPerThread, 1, threadCount()));
    const int tallyRows = Kind == Tally::None ? 0 : (Kind == Tally::Moments ? 2 : 1) * layer.inputs;
    std::vector tallies(parts, Rows<T>(tallyRows, layer.outputs));
    parallelParts(job.rows, parts, [&](int part, std::int64_t begin, std::int64_t end) {
        forwardRows<Kind>(job, order, static_cast<int>(begin), static_cast<int>(end),
                          tallies[part]);
    });
    for (int row = 0; row < tallyRows; ++row) {
        T* means = Kind == Tally::Magnitude ? job.magnitude
                   : row < layer.inputs     ? job.mean
                                            : job.meanSquare;
        means += std::ptrdiff_t(row % layer.inputs) * layer.outputs;
        std::fill_n(means, layer.outputs, T(0));
        for (auto& part : tallies) {
            for (int o = 0; o < layer.outputs; ++o) {
                means[o] += part[row][o] / static_cast<T>(job.rows);
            }
        }
    }
}

template <bool WithGradX, bool WithMagnitude, class T, class Order>
void backwardInputs(const SplineBackward<T>& job, Order order, int begin, int end, Rows<T>& gradY)
{
    const hn::ScalableTag<T> d;
    const auto& layer = job.layer;
    BasisBlock<T, Order> basis(layer.shape, order);
    EdgeTable<T> table(layer);
    EdgeTable<T> gradTable(layer);
    Rows<T> pull(1, layer.outputs);
    const int width = table.width();
    const T* rows = table[0];
    const T* base = table.base;
    const T* pulls = pull[0];
    T* gradRows = gradTable[0];
    T* gradBase = gradTable.base;

    for (std::ptrdiff_t i = begin; i < end; ++i) {
        basis.setKnots(layer.knots + i * layer.shape.knots());
        gradTable.clear();
        if constexpr (WithGradX || WithMagnitude) {
            table.fill(i);
        }
        if constexpr (WithMagnitude) {
            pull.load(job.gradMagnitude + i * layer.outputs, 1, 1 / static_cast<T>(job.rows));
        }
        for (std::ptrdiff_t start = 0; start < job.rows; start += basis.capacity) {
            const int count = std::min<int>(basis.capacity, job.rows - start);
            const auto corner = start * layer.inputs + i;
            basis.template evaluate<WithGradX>(job.x + corner, layer.inputs, count);
            const T* upstream = gradY[start];
            for (std::ptrdiff_t p = 0; p < count; ++p, upstream += width) {
                const Blend<T, Order> value(basis.value, p, order);
                const Blend<T, Order> slope(WithGradX ? basis.slope : basis.value, p, order);
                const auto live = basis.cell[p] * width;
                auto gradX = hn::Zero(d);
                for (int o = 0; o < width; o += lanes<T>()) {
                    auto grad = hn::Load(d, upstream + o);
                    if constexpr (WithMagnitude) {
                        const auto phi = value.of(rows + live + o, base + o, width);
                        const auto sign = hn::IfThenZeroElse(hn::Eq(phi, hn::Zero(d)),
                                                             hn::CopySign(hn::Set(d, 1), phi));
                        grad = hn::MulAdd(sign, hn::Load(d, pulls + o), grad);
                    }
                    if constexpr (WithGradX) {
                        gradX = hn::MulAdd(grad, slope.of(rows + live + o, base + o, width), gradX);
                    }
                    for (int j = 0; j <= order; ++j) {
                        addTo(gradRows + live + j * width + o, hn::Mul(value.weights[j], grad));
                    }
                    addTo(gradBase + o, hn::Mul(value.weights[order + 1], grad));
                }
                if constexpr (WithGradX) {
                    job.gradX[corner + p * layer.inputs] = hn::ReduceSum(d, gradX);
                }
            }
        }
        gradTable.passGradient(i, job);
    }
}

template <class Body>
void withOrder(int order, Body body)
{
    order == Cubic() ? body(Cubic()) : body(order);
}

template <class Body>
void withFlag(bool flag, Body body)
{
    flag ? body(std::true_type()) : body(std::false_type());
}

template <class T>
void forward(const SplineForward<T>& job)
{
    withOrder(job.layer.shape.order, [&](auto order) {
        if (job.magnitude != nullptr) {
            forwardWith<Tally::Magnitude>(job, order);
        } else if (job.mean != nullptr) {
            forwardWith<Tally::Moments>(job, order);
        } else {
            forwardWith<Tally::None>(job, order);
        }
    });
}

template <class T>
void backward(const SplineBackward<T>& job)
{
    const auto& layer = job.layer;
    Rows<T> gradY(job.rows, layer.outputs);
    gradY.load(job.gradY, job.rows);
    const auto grain = 1 + workPerThread * layer.inputs / (1 + workOf(layer, job.rows));
    parallelFor(layer.inputs, grain, [&](std::int64_t begin, std::int64_t end) {
        withOrder(layer.shape.order, [&](auto order) {
            withFlag(job.gradX != nullptr, [&](auto withGradX) {
                withFlag(job.gradMagnitude != nullptr, [&](auto withMagnitude) {
                    backwardInputs<withGradX, withMagnitude>(job, order, static_cast<int>(begin),
                                                             static_cast<int>(end), gradY);
                });
            });
        });
    });
}

void fillLiveBasis(const SplineShape& shape, const double* knots, const double* x, LiveBasis& live)
{
    withOrder(shape.order, [&](auto order) {
        BasisBlock<double, decltype(order)> basis(shape, order);
        basis.setKnots(knots);
        for (int start = 0; start < live.points; start += basis.capacity) {
            const int count = std::min(basis.capacity, live.points - start);
            basis.template evaluate<true>(x + start, 1, count);
            for (int p = 0; p < count; ++p) {
                live.first[start + p] = static_cast<int>(basis.cell[p]) - order;
            }
            for (int j = 0; j <= order + 1; ++j) {
                std::copy_n(basis.value[j], count, &live.values[j * live.points + start]);
                std::copy_n(basis.slope[j], count, &live.slopes[j * live.points + start]);
            }
        }
    });
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

void splineForward(const SplineForward<float>& job)
{
    if (isCoarse(job.layer.shape) && job.magnitude == nullptr && job.mean == nullptr) {
        coarseSplineForward(job);
        return;
    }
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward<float>)(job);
}

void splineForward(const SplineForward<double>& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward<double>)(job);
}

void splineBackward(const SplineBackward<float>& job)
{
    if (isCoarse(job.layer.shape) && job.gradMagnitude == nullptr) {
        coarseSplineBackward(job);
        return;
    }
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward<float>)(job);
}

void splineBackward(const SplineBackward<double>& job)
{
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward<double>)(job);
}

LiveBasis liveBasis(const SplineShape& shape, const double* knots, const std::vector<double>& x)
{
    const auto size = x.size() * (shape.order + 2);
    LiveBasis live{shape, static_cast<int>(x.size()), std::vector<int>(x.size()),
                   std::vector<double>(size), std::vector<double>(size)};
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(fillLiveBasis)(shape, knots, x.data(), live);
    return live;
}

} // namespace vitrine
#endif
