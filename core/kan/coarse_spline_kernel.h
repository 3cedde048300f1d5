#pragma once

#include "core/kan/spline_kernel.h"

/// On a coarse cubic grid a good share of the basis functions are live anyway, and it is faster to
/// write them all out, a few inputs at a time, and multiply matrices.
namespace vitrine {

constexpr int mostCoarseBases = 13;

inline bool isCoarse(const SplineShape& shape)
{
    return shape.order == 3 && shape.bases() <= mostCoarseBases;
}

/// These leave out the means and magnitudes of edges.
void coarseSplineForward(const SplineForward<float>& job);
void coarseSplineBackward(const SplineBackward<float>& job);

} // namespace vitrine
