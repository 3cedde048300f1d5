#pragma once

#include "core/numeric/least_squares.h"
#include "core/search/form.h"
#include "core/search/sample.h"

#include <memory>

/// A form on all the rows of a sample at once. Where it is undefined, the results are not finite.
namespace vitrine {

/// One value for each real row.
std::vector<double> valuesOf(const Form& form, const Sample& sample);

/// Single precision has twice the lanes, but cannot resolve a very small loss.
enum class Precision { Single, Double };

/// Least squares in the form's free constants, which it sets as it goes. The cost is the squared
/// error as a share of the sample's variation.
std::unique_ptr<LeastSquaresProblem> problemOf(Form& form, const Sample& sample,
                                               Precision precision = Precision::Double);

/// The plain twin of that problem's linearise(), a row at a time, by central differences.
NormalEquations plainlyLinearised(const Form& form, const Sample& sample);

} // namespace vitrine
