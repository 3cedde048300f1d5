#pragma once

#include "core/formula/curve_fit.h"
#include "core/kan/kan_model.h"

namespace vitrine {

/// For fitting functions to an edge's curve at the inputs x.
CurveFitter fitterFor(const KanNetwork& network, EdgeId edge, const std::vector<double>& x);

/// Fixes each spline edge to the simplest function that fits it well, and returns how many.
/// In a small network that can be refitted, an edge's runners-up get a try in the whole network
/// too.
int snapSplines(KanNetwork& network, const KanModel& model, const Functions& functions,
                const Progress& progress);

} // namespace vitrine
