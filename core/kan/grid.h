#pragma once

#include "core/kan/network.h"

namespace vitrine {

struct GridPlacement {
    int intervals = 0; ///< 0 keeps each layer's own
    /// 1 spaces the knots evenly over the inputs' range; 0 puts them at the inputs' quantiles.
    double evenness = 1;
};

/// Moves the layer's knots onto the inputs x ([rows, inputs]) and keeps its curves as they are.
void placeGrid(KanLayer& layer, const Matrix& x, const GridPlacement& placement);

/// The same for every layer.
void placeGrids(KanNetwork& network, const Matrix& features, const GridPlacement& placement);

/// Makes an edge the spline nearest to `curve`, above all at the inputs x.
void fitSpline(KanLayer& layer, int input, int sum, const std::vector<double>& x,
               const std::function<double(double)>& curve);

} // namespace vitrine
