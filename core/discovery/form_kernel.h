#pragma once

#include "core/discovery/form.h"
#include "core/discovery/sample.h"
#include "core/numeric/least_squares.h"

/// A form on all the rows of a sample at once. Where it is undefined, the results are not finite.
namespace vitrine {

/// One value for each real row.
std::vector<double> valuesOf(const Form& form, const Sample& sample);

/// The squared error as a share of the sample's variation.
double lossOf(const Form& form, const Sample& sample);

/// In the free constants, scaled as the loss is.
NormalEquations linearised(const Form& form, const Sample& sample);

} // namespace vitrine
