#pragma once

#include "core/formula/function.h"

#include <optional>

namespace vitrine {

struct CurveFit {
    SymbolicCurve curve;
    double r2 = 0;
};

/// Whether, were its inputs to spread from `x` to `wider`, the curve would stay in its domain, meet
/// no pole and not shoot off.
bool isCalm(const SymbolicCurve& curve, Interval x, Interval wider);

/// Fits c·f(a·x + b) + d to one set of points, for any function f.
class CurveFitter {
public:
    /// With a `margin`, a curve must be calm for that share of the span of x on either side.
    CurveFitter(std::vector<double> x, std::vector<double> y, double margin = 0);

    /// Nothing if f cannot be made to cover the range of x.
    std::optional<CurveFit> fit(const FunctionPtr& function) const;

    /// Best first; of fits that are equally good, the simpler.
    std::vector<CurveFit> rank(const Functions& functions) const;

private:
    std::vector<double> m_x;
    std::vector<double> m_y;
    Interval m_range;
    double m_margin;
    /// The few points that the search runs on, with x scaled to -1 .. 1.
    std::vector<double> m_fewX;
    std::vector<double> m_fewY;
};

/// The fits ordered by how well each trades its error against its function's complexity.
std::vector<CurveFit> preferringSimple(std::vector<CurveFit> fits);

} // namespace vitrine
