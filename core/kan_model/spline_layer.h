#pragma once

#include "core/kan/spline_shape.h"
#include "core/nn/tensor.h"

/// The spline edges of a KAN layer as a differentiable LibTorch operation.
namespace vitrine {

/// The shapes are those of SplineLayerView.
struct SplineTensors {
    SplineShape shape;
    Tensor knots;
    Tensor coef;
    Tensor baseScale;
    Tensor splineScale;
    Tensor mask;
};

struct SplineOutput {
    Tensor y;         ///< [batch, outputs]: Σ_i φ_io(x_i)
    Tensor magnitude; ///< [inputs, outputs]: the mean of |φ_io| over the batch, if asked for
};

/// x: [batch, inputs]. The fused kernel on a CPU, and the plain twin on any other device.
SplineOutput splineLayer(const Tensor& x, const SplineTensors& layer, bool withMagnitude);
SplineOutput plainSplineLayer(const Tensor& x, const SplineTensors& layer, bool withMagnitude);

} // namespace vitrine
