#include "core/search/form_kernel.h"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/form_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/elementary_inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {
namespace {

/// Evaluates a form column by column, then takes slopes back through it.
template <class T>
class Pass {
    using E = Elementary<T>;
    using D = E::D;
    using V = E::V;
    using Column = const T*;

public:
    explicit Pass(const Sample& sample)
        : m_sample(sample), m_rows(sample.columns<T>()), m_store(std::move(spareStore()))
    {
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { spareStore() = std::move(m_store); }

    Column values(const Form& form)
    {
        m_used = 0;
        m_store.terms.clear();
        m_store.factors.clear();
        return forward(form);
    }

    double loss(const Form& form)
    {
        const auto [warped, warpSlope] = softened(values(form), m_sample.scale.knee);
        const auto* gap = map([](V a, V b) HWY_ATTR { return hn::Sub(a, b); }, warped,
                              m_rows.warpedTarget.data());
        const auto [damped, dampSlope] = softened(gap, m_sample.scale.outlier);
        m_residuals = times(damped, m_rows.weights.data());
        m_slope = times(times(m_rows.weights.data(), warpSlope), dampSlope);
        return dots({m_residuals, m_residuals, m_residuals, m_residuals}, m_residuals)[0];
    }

    /// At the form that loss() was last given.
    NormalEquations linearised(const Form& form)
    {
        auto& columns = m_store.jacobian;
        columns.clear();
        m_nextTerm = 0;
        backward(form, m_slope);
        NormalEquations result(static_cast<int>(columns.size()));
        const int count = result.curvature.rows;
        // The residuals go last, so that their products give the gradient and the cost.
        columns.insert(columns.end(), atOnce, m_residuals);
        for (int i = 0; i <= count; ++i) {
            double* row = i < count ? result.curvature.row(i) : result.gradient.data();
            for (int first = 0; first <= i; first += atOnce) {
                const auto* four = &columns[first];
                const auto sums = dots({four[0], four[1], four[2], four[3]}, columns[i]);
                for (int j = first; j <= std::min(i, first + atOnce - 1); ++j) {
                    (j < count ? row[j] : result.cost) = sums[j - first];
                }
            }
            for (int j = 0; j < i && i < count; ++j) {
                result.curvature(j, i) = row[j];
            }
        }
        return result;
    }

private:
    static constexpr int atOnce = 4;

    struct TermValues {
        Column monomial; ///< null stands for 1
        Column unit;     ///< the term without its coefficient
        std::size_t firstFactor;
    };
    struct FactorValues {
        Column inner = nullptr;
        Column base = nullptr; ///< the function of the inner sum
        Column logOfBase = nullptr;
        Column value = nullptr;
    };
    struct Store {
        std::vector<hwy::AlignedVector<T>> columns;
        std::vector<TermValues> terms; ///< in the order that both directions visit them
        std::vector<FactorValues> factors;
        std::vector<Column> jacobian;
    };

    /// Each thread hands its memory on from pass to pass, since one takes only microseconds.
    static Store& spareStore()
    {
        thread_local Store store;
        return store;
    }

    HWY_INLINE T* fresh()
    {
        if (m_used == m_store.columns.size()) {
            m_store.columns.emplace_back();
        }
        auto& column = m_store.columns[m_used++];
        if (std::ssize(column) < m_rows.length) {
            column.resize(m_rows.length);
        }
        return column.data();
    }

    template <class Function, class... Inputs>
    HWY_INLINE T* mapInto(T* out, Function function, Inputs... inputs) const
    {
        const int length = m_rows.length;
        for (int r = 0; r < length; r += lanes<T>()) {
            hn::Store(function(hn::LoadU(D(), inputs + r)...), D(), out + r);
        }
        return out;
    }

    template <class Function, class... Inputs>
    HWY_INLINE T* map(Function function, Inputs... inputs)
    {
        return mapInto(fresh(), function, inputs...);
    }

    T* filled(double value)
    {
        return map([value]() HWY_ATTR { return E::all(value); });
    }

    /// Either may be null, which stands for 1.
    Column times(Column a, Column b)
    {
        if (a == nullptr || b == nullptr) {
            return a != nullptr ? a : b;
        }
        return map([](V p, V q) HWY_ATTR { return hn::Mul(p, q); }, a, b);
    }

    T* scaled(double c, Column a)
    {
        return map([by = E::all(c)](V p) HWY_ATTR { return hn::Mul(by, p); }, a);
    }

    /// Adds c · a to `total`, or starts it if it is null.
    T* plusScaled(T* total, double c, Column a)
    {
        if (total == nullptr) {
            return scaled(c, a);
        }
        return mapInto(
            total, [by = E::all(c)](V sum, V p) HWY_ATTR { return hn::MulAdd(by, p, sum); }, total,
            a);
    }

    std::array<double, atOnce> dots(const std::array<Column, atOnce>& a, Column b) const
    {
        V first = E::all(0);
        V second = first;
        V third = first;
        V fourth = first;
        for (int r = 0; r < m_rows.length; r += lanes<T>()) {
            const V other = hn::LoadU(D(), b + r);
            first = hn::MulAdd(hn::LoadU(D(), a[0] + r), other, first);
            second = hn::MulAdd(hn::LoadU(D(), a[1] + r), other, second);
            third = hn::MulAdd(hn::LoadU(D(), a[2] + r), other, third);
            fourth = hn::MulAdd(hn::LoadU(D(), a[3] + r), other, fourth);
        }
        return {hn::ReduceSum(D(), first), hn::ReduceSum(D(), second), hn::ReduceSum(D(), third),
                hn::ReduceSum(D(), fourth)};
    }

    /// bend · asinh(v / bend) and its slope, which share a square root.
    std::pair<Column, Column> softened(Column values, double bend)
    {
        if (std::isinf(bend)) {
            return {values, nullptr};
        }
        const V perBend = E::all(1 / bend);
        auto* root = map(
            [perBend](V v) HWY_ATTR {
                const V ratio = hn::Mul(v, perBend);
                return hn::Sqrt(hn::MulAdd(ratio, ratio, E::all(1)));
            },
            values);
        const auto* warped = map(
            [perBend, by = E::all(bend)](V v, V s) HWY_ATTR {
                return hn::CopySign(hn::Mul(by, E::log(hn::MulAdd(hn::Abs(v), perBend, s))), v);
            },
            values, root);
        return {warped, mapInto(root, [](V s) HWY_ATTR { return hn::Div(E::all(1), s); }, root)};
    }

    Column monomial(const Term& term)
    {
        Column result = nullptr;
        T* exponent = nullptr;
        for (const auto& power : term.powers) {
            const double p = power.exponent.value;
            const auto* x = m_rows.input(power.input);
            if (p == 0) {
                continue;
            }
            if (p == 1) {
                result = times(result, x);
            } else if (m_sample.takesWholePowers[power.input] || p == 2 || p == -1) {
                result = times(result, map([p](V v) HWY_ATTR { return E::simplePower(v, p); }, x));
            } else {
                exponent = plusScaled(exponent, p, m_rows.logarithm(power.input));
            }
        }
        if (exponent != nullptr) {
            mapInto(exponent, [](V e) HWY_ATTR { return E::exp(e); }, exponent);
        }
        return times(result, exponent);
    }

    Column functionOf(Builtin function, Column u)
    {
        switch (function) {
        case Builtin::Exp:
            return map([](V x) HWY_ATTR { return E::exp(x); }, u);
        case Builtin::Log:
            return map([](V x) HWY_ATTR { return E::log(x); }, u);
        case Builtin::Sin:
            return map([](V x) HWY_ATTR { return E::sin(x); }, u);
        case Builtin::Cos:
            return map([](V x) HWY_ATTR { return E::cos(x); }, u);
        case Builtin::Tanh:
            return map([](V x) HWY_ATTR { return E::where(hn::IsFinite(x), hn::Tanh(D(), x)); }, u);
        case Builtin::Arctan:
            return map([](V x) HWY_ATTR { return E::where(hn::IsFinite(x), hn::Atan(D(), x)); }, u);
        case Builtin::Arcsin:
            return map(
                [](V x)
                    HWY_ATTR { return E::where(hn::Le(hn::Abs(x), E::all(1)), hn::Asin(D(), x)); },
                u);
        default:
            return map([](V x) HWY_ATTR { return hn::Abs(x); }, u);
        }
    }

    /// Of y = function(u).
    Column slopeOf(Builtin function, Column u, Column y)
    {
        const V one = E::all(1);
        switch (function) {
        case Builtin::Exp:
            return y;
        case Builtin::Log:
            return map([one](V x) HWY_ATTR { return hn::Div(one, x); }, u);
        case Builtin::Sin:
            return functionOf(Builtin::Cos, u);
        case Builtin::Cos:
            return scaled(-1, functionOf(Builtin::Sin, u));
        case Builtin::Tanh:
            return map([one](V t) HWY_ATTR { return hn::NegMulAdd(t, t, one); }, y);
        case Builtin::Arctan:
            return map([one](V x) HWY_ATTR { return hn::Div(one, hn::MulAdd(x, x, one)); }, u);
        case Builtin::Arcsin:
            return map([one, past = E::all(1 + 4 * std::numeric_limits<T>::epsilon())](V x)
                           HWY_ATTR { return hn::Div(one, hn::Sqrt(hn::NegMulAdd(x, x, past))); },
                       u);
        default:
            return map([one](V x) HWY_ATTR { return hn::CopySign(one, x); }, u);
        }
    }

    FactorValues forwardFactor(const Factor& factor)
    {
        FactorValues at{forward(factor.inner)};
        at.base = factor.function ? functionOf(*factor.function, at.inner) : at.inner;
        const double q = factor.exponent.value;
        if (factor.exponent.free || 2 * q != std::round(2 * q) || std::abs(q) >= 10) {
            at.logOfBase = map([](V b) HWY_ATTR { return E::log(b); }, at.base);
            at.value = map([by = E::all(q)](V l) HWY_ATTR { return E::exp(hn::Mul(by, l)); },
                           at.logOfBase);
        } else {
            at.value =
                q == 1 ? at.base : map([q](V b) HWY_ATTR { return E::simplePower(b, q); }, at.base);
        }
        return at;
    }

    /// By its inner sum. Null stands for 1.
    Column slopeOf(const Factor& factor, const FactorValues& at)
    {
        const auto* slope =
            factor.function ? slopeOf(*factor.function, at.inner, at.base) : nullptr;
        if (at.value == at.base) {
            return slope;
        }
        const auto ofPower = [q = E::all(factor.exponent.value)](V y, V b) HWY_ATTR {
            return hn::IfThenZeroElse(hn::Eq(b, E::all(0)), hn::Div(hn::Mul(q, y), b));
        };
        return times(slope, map(ofPower, at.value, at.base));
    }

    Column forward(const Form& form)
    {
        T* total = nullptr;
        for (const auto& term : form) {
            const auto place = m_store.terms.size();
            auto slot = m_store.factors.size();
            const auto* unit = monomial(term);
            m_store.terms.push_back({unit, nullptr, slot});
            m_store.factors.resize(slot + term.factors.size());
            for (const auto& factor : term.factors) {
                const auto at = forwardFactor(factor);
                m_store.factors[slot++] = at;
                unit = times(unit, at.value);
            }
            m_store.terms[place].unit = unit;
            total = plusScaled(total, term.coefficient.value, unit != nullptr ? unit : filled(1));
        }
        return total != nullptr ? total : filled(0);
    }

    /// Adds a column of the Jacobian for each free constant. `slope` is by the value of this sum.
    void backward(const Form& form, Column slope)
    {
        auto& jacobian = m_store.jacobian;
        for (const auto& term : form) {
            const auto [monomial, unit, firstFactor] = m_store.terms[m_nextTerm++];
            const auto* byCoefficient = times(slope, unit);
            const auto* byLogarithm = scaled(term.coefficient.value, byCoefficient);
            if (term.coefficient.free) {
                jacobian.push_back(byCoefficient);
            }
            for (const auto& power : term.powers) {
                if (power.exponent.free) {
                    jacobian.push_back(times(byLogarithm, m_rows.logarithm(power.input)));
                }
            }
            for (std::size_t f = 0; f < term.factors.size(); ++f) {
                const auto& factor = term.factors[f];
                const auto& at = m_store.factors[firstFactor + f];
                if (factor.exponent.free) {
                    jacobian.push_back(times(byLogarithm, at.logOfBase));
                }
                const auto* inward = scaled(term.coefficient.value, times(slope, monomial));
                for (std::size_t other = 0; other < term.factors.size(); ++other) {
                    inward = times(inward, other == f ? slopeOf(factor, at)
                                                      : m_store.factors[firstFactor + other].value);
                }
                backward(factor.inner, inward);
            }
        }
    }

    const Sample& m_sample;
    const PaddedColumns<T>& m_rows;
    Store m_store;
    std::size_t m_used = 0;
    std::size_t m_nextTerm = 0;
    Column m_residuals = nullptr; ///< weighted
    Column m_slope = nullptr;     ///< of those, by the form's values
};

/// A step is linearised where its cost was just found, so one forward pass serves both.
template <class T>
class FormProblem : public LeastSquaresProblem {
public:
    FormProblem(Form& form, const Sample& sample) : m_form(form), m_pass(sample) {}

    double cost(std::span<const double> values) override
    {
        m_values.emplace(values.begin(), values.end());
        setFreeValues(m_form, values.data());
        return m_pass.loss(m_form);
    }

    NormalEquations linearise(std::span<const double> values) override
    {
        if ((!m_values || !std::ranges::equal(*m_values, values)) && !std::isfinite(cost(values))) {
            NormalEquations undefined(static_cast<int>(values.size()));
            undefined.cost = INFINITY;
            return undefined;
        }
        return m_pass.linearised(m_form);
    }

private:
    Form& m_form;
    Pass<T> m_pass;
    std::optional<std::vector<double>> m_values; ///< of the last forward pass
};

std::vector<double> values(const Form& form, const Sample& sample)
{
    Pass<double> pass(sample);
    const double* column = pass.values(form);
    return {column, column + sample.rows};
}

std::unique_ptr<LeastSquaresProblem> problem(Form& form, const Sample& sample, Precision precision)
{
    if (precision == Precision::Single) {
        return std::make_unique<FormProblem<float>>(form, sample);
    }
    return std::make_unique<FormProblem<double>>(form, sample);
}

} // namespace
} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vitrine {

HWY_EXPORT(values);
HWY_EXPORT(problem);

std::vector<double> valuesOf(const Form& form, const Sample& sample)
{
    return HWY_DYNAMIC_DISPATCH(values)(form, sample);
}

std::unique_ptr<LeastSquaresProblem> problemOf(Form& form, const Sample& sample,
                                               Precision precision)
{
    return HWY_DYNAMIC_DISPATCH(problem)(form, sample, precision);
}

} // namespace vitrine
#endif
