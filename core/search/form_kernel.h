#pragma once

#include "core/numeric/least_squares.h"
#include "core/search/form.h"
#include "core/search/sample.h"

/// A form on all the rows of a sample at once. Where it is undefined, the results are not finite.
namespace vitrine {

/// One value for each real row.
std::vector<double> valuesOf(const Form& form, const Sample& sample);

/// The squared error as a share of the sample's variation.
double lossOf(const Form& form, const Sample& sample);

/// In the free constants, scaled as the loss is.
NormalEquations linearised(const Form& form, const Sample& sample);

/// The plain twin of linearised(), a row at a time, with slopes by central differences.
NormalEquations plainlyLinearised(const Form& form, const Sample& sample);

} // namespace vitrine
