#pragma once

#include "core/formula/function.h"

#include <array>

/// What keeps gradient steps on c·f(a·x + b) + d as steady as those on a spline.
namespace vitrine {

/// The share of Adam's step that each of a, b, c and d should take, on a batch of inputs x.
///
/// Adam moves every number by about the learning rate. A spline's coefficient then moves the curve
/// by no more than that, but a constant may move it a thousand times as far: 1e-4 (x + 9)⁵ is a
/// gentle curve. So each step is divided by the largest |∂φ/∂constant|, where that is over 1.
std::array<double, 4> paceOfConstants(const SymbolicCurve& curve, std::span<const double> x);

/// The curve itself, unless the inputs x have drifted near a pole, the end of its domain or a part
/// that shoots off. Then the nearest curve of the same function that keeps well clear of them.
SymbolicCurve calmed(const SymbolicCurve& curve, std::span<const double> x);

} // namespace vitrine
