#pragma once

#include "core/formula/expression.h"
#include "core/numeric/statistics.h"

#include <functional>
#include <memory>
#include <string>

namespace vitrine {

/// A function of one variable that an edge can be fixed to.
struct Function {
    /// Which of a and b change the shape of c·f(a·x + b) + d, and so have to be searched for.
    enum class Freedom { None, Shift, Rate, Both };
    enum class Poles { None, AtZero, AtOddRightAngles, Unknown };
    static constexpr double unbounded = 1e30;
    /// Arguments keep this far from a pole at zero.
    static constexpr double poleGap = 1e-12;

    std::string name;
    Expression formula; ///< of variable 0
    int complexity = 1;
    Freedom freedom = Freedom::Both;
    std::function<Tangent(double)> unguarded;
    Interval domain = {-unbounded, unbounded};
    Poles poles = Poles::None;

    /// Finite everywhere: an argument outside the domain is moved to its nearest end, and where a
    /// typed function is undefined it gives 0.
    Tangent operator()(double u) const;

    /// Whether all of `arguments` lies in the domain, with no pole inside.
    bool covers(Interval arguments) const;
};

using FunctionPtr = std::shared_ptr<const Function>;
using Functions = std::vector<FunctionPtr>;

/// pykan's library, simplest first.
const Functions& functionLibrary();

/// One of the library by its name, or else any formula in x, such as "x*exp(-x)".
FunctionPtr findFunction(const std::string& name);

/// c·f(a·x + b) + d
struct SymbolicCurve {
    FunctionPtr function;
    double a = 1;
    double b = 0;
    double c = 1;
    double d = 0;

    double operator()(double x) const { return c * (*function)(a * x + b).value + d; }
    bool covers(Interval x) const;

    /// The same curve as a function of u, where x = (u - offset) / scale.
    SymbolicCurve ofUnscaled(double offset, double scale) const;
    Expression of(const Expression& x) const;
};

} // namespace vitrine
