#include "core/search/form_kernel.h"

#include <deque>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/form_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/simd_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<double>;
using V = hn::Vec<D>;
using Column = double*;

HWY_INLINE V all(double value)
{
    return hn::Set(D(), value);
}

/// Highway's functions give arbitrary values outside their domains, so these make that NaN.
template <class Mask>
HWY_INLINE V where(Mask defined, V value)
{
    return hn::IfThenElse(defined, value, hn::NaN(D()));
}

HWY_INLINE V exponential(V x)
{
    return where(hn::Lt(x, all(600)), hn::Exp(D(), hn::Max(x, all(-600))));
}

HWY_INLINE V logarithm(V x)
{
    return where(hn::And(hn::Gt(x, all(0)), hn::IsFinite(x)), hn::Log(D(), x));
}

/// x^p for p a whole number or a half.
HWY_INLINE V simplePower(V x, double p)
{
    const int whole = static_cast<int>(std::abs(p));
    V result = std::abs(p) > whole ? hn::Sqrt(x) : all(1);
    for (int i = 0; i < whole; ++i) {
        result = hn::Mul(result, x);
    }
    return p < 0 ? hn::Div(all(1), result) : result;
}

/// Evaluates a form column by column, then takes slopes back through it.
class Pass {
public:
    explicit Pass(const Sample& sample) : m_sample(sample) {}

    Column forward(const Form& form)
    {
        auto* total = map([]() HWY_ATTR { return all(0); });
        for (const auto& term : form) {
            const auto place = m_terms.size();
            m_terms.push_back({monomial(term), nullptr, m_factors.size()});
            m_factors.resize(m_factors.size() + term.factors.size());
            auto* unit = m_terms[place].monomial;
            for (auto slot = m_terms[place].firstFactor; const auto& factor : term.factors) {
                const auto values = forwardFactor(factor);
                m_factors[slot++] = values;
                unit = times(unit, values.value);
            }
            m_terms[place].unit = unit;
            const double c = term.coefficient.value;
            mapInto(
                total, [c](V sum, V u) HWY_ATTR { return hn::MulAdd(all(c), u, sum); }, total,
                unit);
        }
        return total;
    }

    /// The weighted residuals, and their slopes by the form's values.
    std::pair<Column, Column> residuals(Column values)
    {
        const auto [warped, warpSlope] = softened(values, m_sample.scale.knee);
        auto* gap = map([](V a, V b) HWY_ATTR { return hn::Sub(a, b); }, warped,
                        m_sample.warpedTarget.data());
        const auto [damped, dampSlope] = softened(gap, m_sample.scale.outlier);
        const double unit = 1 / std::sqrt(m_sample.variation);
        auto* weights =
            map([unit](V w) HWY_ATTR { return hn::Mul(w, all(unit)); }, m_sample.weights.data());
        return {times(damped, weights), times(times(weights, warpSlope), dampSlope)};
    }

    /// Adds a column of the Jacobian for each free constant. `slope` is by the value of this sum.
    void backward(const Form& form, Column slope, std::vector<Column>& jacobian)
    {
        for (const auto& term : form) {
            const auto [monomial, unit, firstFactor] = m_terms[m_nextTerm++];
            const double c = term.coefficient.value;
            auto* byCoefficient = times(slope, unit);
            const auto addScaled = [&](const double* column) {
                jacobian.push_back(map([c](V a, V b)
                                           HWY_ATTR { return hn::Mul(all(c), hn::Mul(a, b)); },
                                       byCoefficient, column));
            };
            if (term.coefficient.free) {
                jacobian.push_back(byCoefficient);
            }
            for (const auto& power : term.powers) {
                if (power.exponent.free) {
                    addScaled(m_sample.logarithms.row(power.input));
                }
            }
            for (std::size_t f = 0; f < term.factors.size(); ++f) {
                if (term.factors[f].exponent.free) {
                    addScaled(m_factors[firstFactor + f].logOfBase);
                }
                auto* inward =
                    map([c](V a, V b) HWY_ATTR { return hn::Mul(all(c), hn::Mul(a, b)); }, slope,
                        monomial);
                for (std::size_t other = 0; other < term.factors.size(); ++other) {
                    const auto& values = m_factors[firstFactor + other];
                    inward = times(inward, other == f ? values.slope : values.value);
                }
                backward(term.factors[f].inner, inward, jacobian);
            }
        }
    }

    double dot(const double* a, const double* b) const
    {
        V sum = all(0);
        for (int r = 0; r < m_sample.padded; r += lanes<double>()) {
            sum = hn::MulAdd(hn::Load(D(), a + r), hn::Load(D(), b + r), sum);
        }
        return hn::ReduceSum(D(), sum);
    }

private:
    struct TermValues {
        Column monomial;
        Column unit; ///< the term without its coefficient
        std::size_t firstFactor;
    };
    struct FactorValues {
        Column value = nullptr;
        Column slope = nullptr; ///< by its inner sum; null stands for 1
        Column logOfBase = nullptr;
    };

    /// Columns come from a store that each thread keeps, since a pass takes only microseconds.
    Column fresh()
    {
        thread_local std::deque<hwy::AlignedVector<double>> store;
        auto& column = m_used < store.size() ? store[m_used] : store.emplace_back();
        ++m_used;
        column.resize(std::max<std::size_t>(column.size(), m_sample.padded));
        return column.data();
    }

    template <class Function, class... Inputs>
    HWY_INLINE Column mapInto(Column out, Function function, Inputs... inputs) const
    {
        for (int r = 0; r < m_sample.padded; r += lanes<double>()) {
            hn::Store(function(hn::LoadU(D(), inputs + r)...), D(), out + r);
        }
        return out;
    }

    template <class Function, class... Inputs>
    HWY_INLINE Column map(Function function, Inputs... inputs)
    {
        return mapInto(fresh(), function, inputs...);
    }

    /// Either may be null, which stands for 1.
    Column times(Column a, Column b)
    {
        if (a == nullptr || b == nullptr) {
            return a != nullptr ? a : b;
        }
        return map([](V p, V q) HWY_ATTR { return hn::Mul(p, q); }, a, b);
    }

    std::pair<Column, Column> softened(Column values, double bend)
    {
        if (std::isinf(bend)) {
            return {values, nullptr};
        }
        auto* slope = map(
            [bend](V v) HWY_ATTR {
                const V ratio = hn::Mul(v, all(1 / bend));
                return hn::Div(all(1), hn::Sqrt(hn::MulAdd(ratio, ratio, all(1))));
            },
            values);
        return {map(
                    [bend](V v) HWY_ATTR {
                        return where(hn::Lt(hn::Abs(v), all(1e100)),
                                     hn::Mul(all(bend), hn::Asinh(D(), hn::Mul(v, all(1 / bend)))));
                    },
                    values),
                slope};
    }

    Column monomial(const Term& term)
    {
        auto* result = map([]() HWY_ATTR { return all(1); });
        Column exponent = nullptr;
        for (const auto& power : term.powers) {
            const double p = power.exponent.value;
            if (m_sample.takesWholePowers[power.input] ||
                (!power.exponent.free && (p == 1 || p == 2))) {
                mapInto(
                    result, [p](V m, V x) HWY_ATTR { return hn::Mul(m, simplePower(x, p)); },
                    result, m_sample.inputs.row(power.input));
            } else {
                exponent = exponent != nullptr ? exponent : map([]() HWY_ATTR { return all(0); });
                mapInto(
                    exponent, [p](V sum, V l) HWY_ATTR { return hn::MulAdd(all(p), l, sum); },
                    exponent, m_sample.logarithms.row(power.input));
            }
        }
        return exponent == nullptr
                   ? result
                   : mapInto(
                         result, [](V m, V e) HWY_ATTR { return hn::Mul(m, exponential(e)); },
                         result, exponent);
    }

    FactorValues applyFunction(Builtin function, Column u)
    {
        const auto both = [&](auto value, auto slope) HWY_ATTR {
            auto* y = map(value, u);
            return FactorValues{y, map(slope, u, y)};
        };
        const auto sine = [](V x) HWY_ATTR {
            return where(hn::Lt(hn::Abs(x), all(1e4)), hn::Sin(D(), x));
        };
        const auto cosine = [](V x) HWY_ATTR {
            return where(hn::Lt(hn::Abs(x), all(1e4)), hn::Cos(D(), x));
        };
        switch (function) {
        case Builtin::Exp:
            return both([](V x) HWY_ATTR { return exponential(x); },
                        [](V, V y) HWY_ATTR { return y; });
        case Builtin::Log:
            return both([](V x) HWY_ATTR { return logarithm(x); },
                        [](V x, V) HWY_ATTR { return hn::Div(all(1), x); });
        case Builtin::Sin:
            return both(sine, [=](V x, V) HWY_ATTR { return cosine(x); });
        case Builtin::Cos:
            return both(cosine, [=](V x, V) HWY_ATTR { return hn::Neg(sine(x)); });
        case Builtin::Tanh:
            return both([](V x) HWY_ATTR { return where(hn::IsFinite(x), hn::Tanh(D(), x)); },
                        [](V, V y) HWY_ATTR { return hn::NegMulAdd(y, y, all(1)); });
        case Builtin::Arctan:
            return both([](V x) HWY_ATTR { return where(hn::IsFinite(x), hn::Atan(D(), x)); },
                        [](V x, V) HWY_ATTR { return hn::Div(all(1), hn::MulAdd(x, x, all(1))); });
        case Builtin::Arcsin:
            return both(
                [](V x) HWY_ATTR { return where(hn::Le(hn::Abs(x), all(1)), hn::Asin(D(), x)); },
                [](V x, V) HWY_ATTR {
                    return hn::Div(all(1), hn::Sqrt(hn::NegMulAdd(x, x, all(1 + 1e-15))));
                });
        default:
            return both([](V x) HWY_ATTR { return hn::Abs(x); },
                        [](V x, V) HWY_ATTR { return hn::CopySign(all(1), x); });
        }
    }

    FactorValues forwardFactor(const Factor& factor)
    {
        auto* inner = forward(factor.inner);
        const auto base =
            factor.function ? applyFunction(*factor.function, inner) : FactorValues{inner};
        const double q = factor.exponent.value;
        if (!factor.exponent.free && q == 1) {
            return base;
        }
        FactorValues raised;
        if (!factor.exponent.free && 2 * q == std::round(2 * q) && std::abs(q) < 10) {
            raised.value = map([q](V b) HWY_ATTR { return simplePower(b, q); }, base.value);
        } else {
            raised.logOfBase = map([](V b) HWY_ATTR { return logarithm(b); }, base.value);
            raised.value = map([q](V l) HWY_ATTR { return exponential(hn::Mul(all(q), l)); },
                               raised.logOfBase);
        }
        raised.slope =
            times(base.slope, map(
                                  [q](V y, V b) HWY_ATTR {
                                      return hn::IfThenZeroElse(hn::Eq(b, all(0)),
                                                                hn::Div(hn::Mul(all(q), y), b));
                                  },
                                  raised.value, base.value));
        return raised;
    }

    const Sample& m_sample;
    std::vector<TermValues> m_terms; ///< in the order that both directions visit them
    std::vector<FactorValues> m_factors;
    std::size_t m_nextTerm = 0;
    std::size_t m_used = 0;
};

std::vector<double> values(const Form& form, const Sample& sample)
{
    const double* column = Pass(sample).forward(form);
    return {column, column + sample.rows};
}

double loss(const Form& form, const Sample& sample)
{
    Pass pass(sample);
    const double* errors = pass.residuals(pass.forward(form)).first;
    return pass.dot(errors, errors);
}

NormalEquations equations(const Form& form, const Sample& sample)
{
    Pass pass(sample);
    const auto [errors, slope] = pass.residuals(pass.forward(form));
    std::vector<Column> jacobian;
    pass.backward(form, slope, jacobian);
    NormalEquations result(static_cast<int>(jacobian.size()));
    for (int i = 0; i < result.curvature.rows; ++i) {
        for (int j = 0; j <= i; ++j) {
            result.curvature(i, j) = result.curvature(j, i) = pass.dot(jacobian[i], jacobian[j]);
        }
        result.gradient[i] = pass.dot(jacobian[i], errors);
    }
    result.cost = pass.dot(errors, errors);
    return result;
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

HWY_EXPORT(values);
HWY_EXPORT(loss);
HWY_EXPORT(equations);

std::vector<double> valuesOf(const Form& form, const Sample& sample)
{
    return HWY_DYNAMIC_DISPATCH(values)(form, sample);
}

double lossOf(const Form& form, const Sample& sample)
{
    return HWY_DYNAMIC_DISPATCH(loss)(form, sample);
}

NormalEquations linearised(const Form& form, const Sample& sample)
{
    return HWY_DYNAMIC_DISPATCH(equations)(form, sample);
}

} // namespace vitrine
#endif
