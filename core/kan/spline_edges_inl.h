// One input's edges as rows of vectors. The spline kernels include it once for each target.
#if defined(VITRINE_SPLINE_EDGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_SPLINE_EDGES_INL_H
#undef VITRINE_SPLINE_EDGES_INL_H
#else
#define VITRINE_SPLINE_EDGES_INL_H
#endif

#include "core/kan/spline_kernel.h"
#include "core/simd/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

/// Rows of whole vectors, one lane to an output.
template <class T>
class Rows {
public:
    Rows(int rows, int outputs)
        : m_outputs(outputs), m_width(paddedToLanes<T>(outputs)),
          m_values(std::size_t(rows) * m_width)
    {
    }

    int width() const { return m_width; }
    T* operator[](std::ptrdiff_t row) { return m_values.data() + row * m_width; }
    void clear() { std::fill(m_values.begin(), m_values.end(), T(0)); }

    void load(const T* source, int rows, T scale = 1)
    {
        for (int r = 0; r < rows; ++r, source += m_outputs) {
            std::transform(source, source + m_outputs, (*this)[r], [=](T v) { return v * scale; });
        }
    }

private:
    int m_outputs;
    int m_width;
    hwy::AlignedVector<T> m_values;
};

/// Where one input's edges lie among Rows: a row for each basis function, and one for the base.
template <class T>
struct EdgeRows {
    using D = hn::ScalableTag<T>;

    const SplineLayerView<T>& layer;
    T* bases = nullptr;
    T* base = nullptr;

    /// With the edges' scales multiplied in.
    void fill(std::ptrdiff_t input) const
    {
        const int count = layer.shape.bases();
        const int width = paddedToLanes<T>(layer.outputs);
        forOutputs(input, [&](int o, std::ptrdiff_t edge, auto load, auto /*store*/) HWY_ATTR {
            const auto mask = load(layer.mask + edge);
            const auto scale = hn::Mul(mask, load(layer.splineScale + edge));
            hn::Store(hn::Mul(mask, load(layer.baseScale + edge)), D(), base + o);
            for (int j = 0; j < count; ++j) {
                const auto coef = load(layer.coef + (input * count + j) * layer.outputs + o);
                hn::Store(hn::Mul(scale, coef), D(), bases + j * width + o);
            }
        });
    }

    /// Takes these rows as the gradient of those that fill() makes, and passes it on.
    void passGradient(std::ptrdiff_t input, const SplineBackward<T>& job) const
    {
        const int count = layer.shape.bases();
        const int width = paddedToLanes<T>(layer.outputs);
        forOutputs(input, [&](int o, std::ptrdiff_t edge, auto load, auto store) HWY_ATTR {
            const auto mask = load(layer.mask + edge);
            const auto scale = load(layer.splineScale + edge);
            auto gradScale = hn::Zero(D());
            for (int j = 0; j < count; ++j) {
                const auto place = (input * count + j) * layer.outputs + o;
                const auto grad = hn::Mul(mask, hn::Load(D(), bases + j * width + o));
                store(hn::Mul(grad, scale), job.gradCoef + place);
                gradScale = hn::MulAdd(grad, load(layer.coef + place), gradScale);
            }
            store(gradScale, job.gradSplineScale + edge);
            store(hn::Mul(mask, hn::Load(D(), base + o)), job.gradBaseScale + edge);
        });
    }

    template <class Body>
    HWY_INLINE void forOutputs(std::ptrdiff_t input, Body body) const
    {
        int o = 0;
        for (; o + lanes<T>() <= layer.outputs; o += lanes<T>()) {
            body(
                o, input * layer.outputs + o,
                [](const T* from) HWY_ATTR { return hn::LoadU(D(), from); },
                [](hn::Vec<D> v, T* to) HWY_ATTR { hn::StoreU(v, D(), to); });
        }
        if (const std::size_t left = layer.outputs - o; left > 0) {
            body(
                o, input * layer.outputs + o,
                [left](const T* from) HWY_ATTR { return hn::LoadN(D(), from, left); },
                [left](hn::Vec<D> v, T* to) HWY_ATTR { hn::StoreN(v, D(), to, left); });
        }
    }
};

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
