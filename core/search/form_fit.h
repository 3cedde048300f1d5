#pragma once

#include "core/search/form_kernel.h"

namespace vitrine {

/// A loss this low is rounding error.
constexpr double exactLoss = 1e-22;

inline bool isExact(double loss)
{
    return loss < 1e4 * exactLoss;
}

/// The nats of a free constant, which must be written the more precisely the better the fit.
inline double freeConstantLength(int rows, double loss)
{
    return 2 + std::log(rows / (loss + exactLoss)) / 2;
}

struct FittedForm {
    Form form;
    double loss = INFINITY;
};

/// For trying out changes to a fit. Most of them fail, and single precision is usually enough to
/// see that.
inline Precision precisionFor(const FittedForm& fit, const Sample& sample)
{
    return fit.loss > 1e-6 && sample.fitsInFloats ? Precision::Single : Precision::Double;
}

/// Least squares on the free constants, until a step gains less than `tolerance` of the loss. It
/// leaves single precision once the loss is too small for that.
FittedForm fitted(Form form, const Sample& sample, int maxSteps, double tolerance,
                  Precision precision = Precision::Double);

/// |u| is ±u where u keeps its sign, and sin, tanh, arctan and arcsin are u where that is tiny.
Form withoutNeedlessFunctions(Form form, const Sample& sample);

/// Weighs a fit's error against its length, as minimum description length does.
struct DescriptionLength {
    const ColumnScales& scales;
    double rows = 0;     ///< how many rows' worth of evidence the error counts for
    double freeCost = 0; ///< the nats of a free constant

    double operator()(const FittedForm& fit) const;
};

/// While climbing, exponents snap readily, since that keeps a form simple. In finishing they must
/// be plausible, and coefficients may snap too.
enum class Stage { Climbing, Finishing };

/// Snaps constants and drops terms and factors, for as long as that shortens the description.
FittedForm simplified(FittedForm fit, const Sample& sample, const DescriptionLength& lengthOfFit,
                      Stage stage);

} // namespace vitrine
