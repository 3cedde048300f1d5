#include "core/curves/named_curves.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace vitrine {

const std::vector<NamedCurve>& namedCurves()
{
    constexpr unsigned shifts = NamedCurve::Shifts;
    constexpr unsigned base = NamedCurve::OnBaseline;
    constexpr unsigned term = NamedCurve::Term;
    constexpr unsigned factor = NamedCurve::Factor;
    // clang-format off
    static const std::vector<NamedCurve> all{
        {"proportional", "Proportion", "a*x", "", 1, term | factor},
        {"line", "Straight line", "a + b*x", "", 1, shifts},
        {"square", "Square law", "a*x^2", "", 2.5, base | term | factor},
        {"quadratic", "Quadratic", "a + b*x + c*x^2", "", 2, shifts},
        {"cubic", "Cubic", "a + b*x + c*x^2 + d*x^3", "", 4, shifts},
        {"power", "Power law", "a*x^n", "", 1.5, base | term | factor},
        {"reciprocal", "Reciprocal", "a/x", "", 2.5, base | term | factor},
        {"cauchy", "Inverse square", "a/x^2", "", 3, base | term},
        {"logarithm", "Logarithm", "a*log(x)", "", 2, base | term},
        {"log-saturation", "Logarithmic response", "A*log(1 + x/K)", "K", 4, base},
        {"van-deemter", "Van Deemter curve", "A + B/x + C*x", "", 4},

        {"decay", "Exponential decay", "A*exp(-k*x)", "k", 1.5, shifts | base | term | factor},
        {"growth", "Exponential growth", "A*exp(k*x)", "k", 1.5, shifts | base | term | factor},
        {"association", "Exponential approach", "A*(1 - exp(-k*x))", "k", 2, term | factor},
        {"diode", "Diode law", "I0*(exp(x/V0) - 1)", "V0", 4},
        {"two-phase-decay", "Two-phase decay", "A1*exp(-k1*x) + A2*exp(-k2*x)", "k1 k2", 3, shifts | base},
        {"bateman", "Bateman curve", "A*(exp(-ke*x) - exp(-ka*x))", "ke ka", 3.5, base},
        {"stretched", "Stretched exponential", "A*exp(-(x/tau)^beta)", "tau beta", 3.5, base},
        {"weibull", "Weibull curve", "A*(1 - exp(-(x/tau)^beta))", "tau beta", 4, base},
        {"linear-quadratic", "Linear-quadratic survival", "A*exp(-alpha*x - beta*x^2)", "alpha beta", 5},
        {"arrhenius", "Arrhenius law", "A*exp(-B/x)", "", 2.5, factor},
        {"eyring", "Eyring law", "A*x*exp(-B/x)", "", 6},
        {"antoine", "Antoine or Vogel law", "A*exp(-B/(x - C))", "", 4},

        {"michaelis-menten", "Michaelis-Menten curve", "Vmax*x/(Km + x)", "Km", 2, base | term | factor},
        {"hyperbola", "Hyperbolic decay", "A/(1 + x/K)", "", 3, base | factor},
        {"shifted-power", "Shifted power law", "A*(1 + x/K)^n", "", 4.5, base},
        {"substrate-inhibition", "Substrate inhibition", "Vmax*x/(Km + x + x^2/Ki)", "Km Ki", 4},
        {"hill", "Hill curve", "Bottom + (Top - Bottom)/(1 + (EC50/x)^Hill)", "EC50 Hill", 2.5},
        {"hill-binding", "Hill binding curve", "Bmax/(1 + (Kd/x)^Hill)", "Kd Hill", 2.5, term | factor},
        {"inhibition", "Inhibition curve", "Top/(1 + (x/IC50)^Hill)", "IC50 Hill", 3},
        {"tanh", "Tanh saturation", "A*tanh(x/K)", "K", 4, base},

        {"logistic", "Logistic curve", "L/(1 + exp(-k*(x - x0)))", "", 2, base | term | factor},
        {"gompertz", "Gompertz curve", "A*exp(-exp(-k*(x - x0)))", "", 3.5, base},
        {"richards", "Richards curve", "A*(1 + exp(-k*(x - x0)))^(-1/nu)", "nu", 6},
        {"bertalanffy", "Von Bertalanffy growth", "W*(1 - exp(-k*(x - x0)))^3", "k", 6},
        {"erf", "Error-function edge", "A*(1 + erf((x - x0)/w))/2", "", 4, base},
        {"arctan", "Arctangent edge", "A*arctan((x - x0)/w)", "w", 5, base},
        {"step", "Step", "A*step(x - x0)", "", 3.5, base | term},
        {"ramp", "Threshold line", "b*max(x - x0, 0)", "", 3.5, base | term},
        {"plateau", "Line with a plateau", "P + b*min(x - x0, 0)", "", 4},
        {"broken-line", "Broken line", "a + b*x + c*max(x - x0, 0)", "", 4, shifts},

        {"gaussian", "Gaussian peak", "A*exp(-(x - mu)^2/(2*sigma^2))", "sigma", 2, base | term | factor},
        {"half-gaussian", "Gaussian about 0", "A*exp(-x^2/(2*sigma^2))", "sigma", 4, base | factor},
        {"lorentzian", "Lorentzian peak", "A/(1 + (x - x0)^2/gamma^2)", "gamma", 2.5, base | term},
        {"sech", "Sech² peak", "A/cosh((x - x0)/w)^2", "w", 5, base},
        {"lognormal", "Log-normal peak", "A*exp(-log(x/x0)^2/(2*sigma^2))", "x0 sigma", 4, base},
        {"gamma", "Power law with a cut-off", "A*x^n*exp(-x/x0)", "x0", 3.5, base},
        {"ricker", "Ricker curve", "A*x*exp(-k*x)", "k", 3.5, base},
        {"pulse", "Rise and fall", "A*exp(-k1*(x - x0))/(1 + exp(-k2*(x - x0)))", "k1 k2", 5, base},
        {"planck", "Planck's law by wavelength", "A/(x^5*(exp(B/x) - 1))", "B", 5},
        {"planck-frequency", "Planck's law by frequency", "A*x^3/(exp(B*x) - 1)", "B", 5},
        {"morse", "Morse potential", "D*(1 - exp(-a*(x - x0)))^2", "a", 5, base},
        {"lennard-jones", "Lennard-Jones potential", "A/x^12 - B/x^6", "", 6},

        {"sine", "Sine wave", "A*sin(omega*x + phi)", "omega", 3, shifts | base | term},
        {"damped-sine", "Damped wave", "A*exp(-k*x)*sin(omega*x + phi)", "omega", 3.5, shifts | base | term},
        {"resonance", "Resonance", "A/sqrt((x0^2 - x^2)^2 + gamma^2*x^2)", "x0 gamma", 4.5},
        {"low-pass", "Low-pass filter", "A/sqrt(1 + (x/fc)^2)", "fc", 4},
        {"high-pass", "High-pass filter", "A*x/sqrt(fc^2 + x^2)", "fc", 4.5},
    };
    // clang-format on
    return all;
}

const NamedCurve* findCurve(std::string_view text)
{
    const auto wanted = lowerCase(trimmed(text));
    const auto& all = namedCurves();
    const auto found = std::ranges::find_if(all, [&](const NamedCurve& curve) {
        return curve.key == wanted || lowerCase(curve.name) == wanted;
    });
    return found != all.end() ? &*found : nullptr;
}

double originFor(Interval range)
{
    const double nearest = std::min(std::abs(range.low), std::abs(range.high));
    if (range.contains(0) || !(nearest > 1.5 * range.span() && range.span() > 0)) {
        return 0;
    }
    for (double decade = std::pow(10, std::ceil(std::log10(nearest)));; decade /= 10) {
        for (const double unit : {decade, decade / 2}) {
            const double round = unit * std::round(range.low / unit);
            if (std::abs(round - range.low) <= 0.2 * range.span()) {
                return parseNumber(fmt::format("{:.15g}", round)).value_or(round);
            }
        }
    }
}

Formula NamedCurve::of(int variable, const Measurements& data) const
{
    auto curve = parseWithConstants(formula, {"x"});
    const auto positives = splitText(positive, ' ');
    for (auto& constant : curve.constants) {
        constant.bounds.low = std::ranges::count(positives, constant.name) != 0 ? 0 : -INFINITY;
    }
    const double origin = has(Shifts) ? originFor(rangeOf(data.x.column(variable))) : 0;
    // A place on the axis, such as x0, is counted from 0 even so.
    const auto x = vitrine::variable(variable);
    const auto outline = transformed(curve.outline, [&](Expression node) {
        const bool isPlace = node.is(Expression::Kind::Sum) && node.operands.back().is(-origin) &&
                             node.operands.size() == 3;
        if (isPlace) {
            node.operands.pop_back();
        }
        return node.is(Expression::Kind::Variable) ? affine(1, x, -origin) : std::move(node);
    });
    Formula named{name, {}};
    named.outline = adopt(named, {name, outline, curve.constants}, data.variables);
    return named;
}

Formula formulaFrom(const std::string& text, int variable, const Measurements& data)
{
    const auto* curve = std::ranges::count(data.variables, text) == 0 ? findCurve(text) : nullptr;
    return curve != nullptr ? curve->of(variable, data) : parseWithConstants(text, data.variables);
}

} // namespace vitrine
