#pragma once

#include "core/kan/spline_shape.h"

#include <algorithm>
#include <vector>

/// The fused KAN layer on plain memory, in float or double. It evaluates only the live basis
/// functions and never holds a rows × inputs × outputs array.
namespace vitrine {

/// A layer's arrays. Each input has its own rising knots, shared by its edges; beyond them the
/// knots continue at their mean spacing.
template <class T>
struct SplineLayerView {
    SplineShape shape;
    int inputs = 0;
    int outputs = 0;
    const T* knots = nullptr;       ///< [inputs, knots]
    const T* coef = nullptr;        ///< [inputs, bases, outputs]
    const T* baseScale = nullptr;   ///< [inputs, outputs]
    const T* splineScale = nullptr; ///< [inputs, outputs]
    const T* mask = nullptr;        ///< [inputs, outputs]; 0 switches an edge off
};

template <class T>
struct SplineForward {
    SplineLayerView<T> layer;
    int rows = 0;
    const T* x = nullptr; ///< [rows, inputs]
    T* y = nullptr;       ///< [rows, outputs]: y[r, o] = Σ_i φ_io(x[r, i])
    /// Optional, [inputs, outputs]: the mean over rows of |φ|.
    T* magnitude = nullptr;
    /// Optional, in place of `magnitude`: the means over rows of φ and of φ².
    T* mean = nullptr;
    T* meanSquare = nullptr;
};

template <class T>
struct SplineBackward {
    SplineLayerView<T> layer;
    int rows = 0;
    const T* x = nullptr;
    const T* gradY = nullptr;
    const T* gradMagnitude = nullptr; ///< optional
    T* gradX = nullptr;               ///< optional
    T* gradCoef = nullptr;
    T* gradBaseScale = nullptr;
    T* gradSplineScale = nullptr;
};

void splineForward(const SplineForward<float>& job);
void splineForward(const SplineForward<double>& job);
void splineBackward(const SplineBackward<float>& job);
void splineBackward(const SplineBackward<double>& job);

/// The live basis functions of one input at many points.
struct LiveBasis {
    SplineShape shape;
    int points = 0;
    /// The index of the first live function. Indices outside 0 .. bases - 1 stand for no function.
    std::vector<int> first;
    /// [order + 2, points]: the live functions, then the base function.
    std::vector<double> values;
    std::vector<double> slopes;

    double value(int function, int point) const { return values[function * points + point]; }
    double slope(int function, int point) const { return slopes[function * points + point]; }
    double base(int point) const { return value(shape.order + 1, point); }

    /// Calls body(index, value) for each basis function that is live at the point.
    template <class Body>
    void forLive(int point, Body body) const
    {
        const int start = first[point];
        const int end = std::min(shape.order + 1, shape.bases() - start);
        for (int j = std::max(0, -start); j < end; ++j) {
            body(start + j, value(j, point));
        }
    }
};

LiveBasis liveBasis(const SplineShape& shape, const double* knots, const std::vector<double>& x);

} // namespace vitrine
