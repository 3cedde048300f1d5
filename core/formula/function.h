#pragma once

#include "core/numeric/statistics.h"

#include <functional>
#include <memory>
#include <string>

namespace vitrine {

struct Tangent {
    double value = 0;
    double slope = 0;
};

/// A function of one variable that an edge can be fixed to.
struct Function {
    /// Which of a and b change the shape of c·f(a·x + b) + d, and so have to be searched for.
    enum class Freedom { None, Shift, Rate, Both };
    enum class Poles { None, AtZero, AtOddRightAngles };
    static constexpr double unbounded = 1e30;
    /// Arguments keep this far from a pole at zero.
    static constexpr double poleGap = 1e-12;

    std::string name;
    std::string pattern; ///< Python, with {0} for a bracketed argument
    int complexity = 1;
    Freedom freedom = Freedom::Both;
    std::function<Tangent(double)> unguarded;
    Interval domain = {-unbounded, unbounded};
    Poles poles = Poles::None;

    /// Finite everywhere: an argument outside the domain is moved to its nearest end.
    Tangent operator()(double u) const;

    /// Whether all of `arguments` lies in the domain, with no pole inside.
    bool covers(Interval arguments) const;
};

using FunctionPtr = std::shared_ptr<const Function>;
using Functions = std::vector<FunctionPtr>;

/// pykan's library, simplest first.
const Functions& functionLibrary();

/// Throws if there is no such function.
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
    /// For reading, with constants rounded.
    std::string text(const std::string& variable) const;
};

} // namespace vitrine
