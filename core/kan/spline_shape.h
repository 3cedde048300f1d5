#pragma once

namespace vitrine {

/// What a spline does beyond its grid.
enum class Tails {
    Zero,   ///< fades to zero over `order` more intervals, as in pykan
    Linear, ///< goes on along its tangent
};

enum class BaseFunction { Silu, Identity, Zero };

constexpr int maxSplineOrder = 7;
constexpr int maxSplineIntervals = 1000;

/// The form of every edge of a layer: φ(x) = baseScale · base(x) + splineScale · Σ_j coef_j B_j(x)
struct SplineShape {
    int intervals = 5;
    int order = 3; ///< the polynomial degree; order + 1 basis functions are non-zero at any x
    Tails tails = Tails::Zero;
    BaseFunction base = BaseFunction::Silu;

    int knots() const { return intervals + 1; }
    int bases() const { return intervals + order; }
};

} // namespace vitrine
