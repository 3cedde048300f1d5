#pragma once

#include "core/formula/function.h"

#include <optional>

namespace vitrine {

struct CurveFit {
    SymbolicCurve curve;
    double r2 = 0;
};

/// Fits c·f(a·x + b) + d to one set of points, for any function f.
class CurveFitter {
public:
    CurveFitter(std::vector<double> x, std::vector<double> y);

    /// Nothing if f cannot be made to cover the range of x.
    std::optional<CurveFit> fit(const FunctionPtr& function) const;

    /// Best first; of fits that are equally good, the simpler.
    std::vector<CurveFit> rank(const Functions& functions) const;

private:
    std::vector<double> m_x;
    std::vector<double> m_y;
    Interval m_range;
    /// The few points that the search runs on, with x scaled to -1 .. 1.
    std::vector<double> m_fewX;
    std::vector<double> m_fewY;
};

/// The fits ordered by how well each trades its error against its function's complexity.
std::vector<CurveFit> preferringSimple(std::vector<CurveFit> fits);

} // namespace vitrine
