#include "core/search/form_search.h"

#include "core/base/compute.h"
#include "core/curves/named_curves.h"
#include "core/search/finishing.h"
#include "core/search/form_algebra.h"
#include "core/search/logarithms.h"
#include "core/search/mutation.h"

#include <climits>
#include <numbers>

namespace vitrine {
namespace {

constexpr int firstRows = 96;
/// Finishing a form is tried again only if its loss has changed by this much.
constexpr double sameLoss = 1.2;

/// A form's own length was set for climbing. Against a named curve it also pays for the many others
/// that the search tried, and for its view of the data. In nats.
constexpr double lengthFactor = 1.1;
constexpr double shiftedOrigin = 1.5;
constexpr double differenceOfInputs = 4;
constexpr double logarithmOfAll = 3;

std::vector<Builtin> thoseOfForms(std::vector<Builtin> functions)
{
    std::erase_if(functions, [](Builtin f) { return std::ranges::count(formFunctions(), f) == 0; });
    return functions;
}

/// A target whose antilogarithm is smaller than this would be lost in rounding.
constexpr double widestLogarithm = 120;

/// With a base, the rows within reach of the greatest, with their targets' antilogarithms.
Measurements rowsToClimbOn(const Ranking& ranking, double base)
{
    auto data = ranking.data();
    data.errors = ranking.weights(); // so that they are chosen along with their rows
    if (base == 0) {
        return data;
    }
    auto rows = allIndices(data.rows());
    const double least = std::ranges::max(data.y) - widestLogarithm;
    std::erase_if(rows, [&](int r) { return data.y[r] < least; });
    data = data.withRows(rows);
    std::ranges::for_each(data.y, [&](double& y) { y = std::pow(base, y); });
    return data;
}

} // namespace

FormSearch::Inputs::Inputs(const Measurements& data, const std::vector<Difference>& differences)
{
    auto plain = data.numericVariables();
    for (const auto& [first, second] : differences) {
        std::erase(plain, first);
        std::erase(plain, second);
    }
    std::ranges::transform(plain, std::back_inserter(meanings), variable);
    for (const int v : plain) {
        const double origin = originFor(rangeOf(data.x.column(v)));
        shiftedTwins.push_back(origin != 0 ? static_cast<int>(meanings.size()) : -1);
        if (origin != 0) {
            meanings.push_back(affine(1, variable(v), -origin));
        }
    }
    for (const auto& [first, second] : differences) {
        // Only a positive input takes any power.
        const auto difference = sum({variable(first), affine(-1, variable(second))});
        meanings.push_back(affine(median(evaluate(difference, data.x)) < 0 ? -1 : 1, difference));
    }
    shiftedTwins.resize(meanings.size(), -1);
    x = Matrix(data.rows(), static_cast<int>(meanings.size()));
    for (int i = 0; i < x.columns; ++i) {
        x.setColumn(i, evaluate(meanings[i], data.x));
    }
}

FormSearch::FormSearch(const Ranking& ranking, const std::vector<Builtin>& functions,
                       std::uint64_t seed, double logBase,
                       const std::vector<Difference>& differences)
    : m_ranking(ranking), m_view(logBase > 0           ? View::Logarithm
                                 : differences.empty() ? View::Plain
                                                       : View::Differences),
      m_logBase(logBase), m_data(rowsToClimbOn(ranking, logBase)), m_inputs(m_data, differences),
      m_scales(m_inputs.x, m_data.y), m_search(m_scales, thoseOfForms(functions), seed)
{
    // An origin of convenience is no place for a pole or a root.
    for (const int twin : m_inputs.shiftedTwins) {
        if (twin >= 0) {
            m_scales.takesWholePowers[twin] = m_scales.reachesZero[twin] = true;
        }
    }
    useRows(firstRows);
}

bool FormSearch::suitsLogarithm(const Measurements& data)
{
    const auto range = rangeOf(data.y);
    return range.span() > 1 && std::abs(range.high) < widestLogarithm &&
           range.high - median(data.y) < widestLogarithm / 2 &&
           std::ranges::any_of(
               data.numericVariables(),
               [&](int v) { return std::ranges::min(data.x.column(v)) > 0; });
}

Sample FormSearch::sample(int rows) const
{
    // Absolute errors in a logarithm are relative ones in its argument.
    const auto scale = m_logBase > 0
                           ? ErrorScale{std::ranges::min(m_data.y) / m_scales.target / 100}
                           : m_ranking.scale();
    return {m_inputs.x, m_data.y, m_data.errors, rows, m_scales, scale};
}

void FormSearch::useRows(int rows)
{
    m_rows = rows;
    m_search.useSample(sample(rows));
    m_seen.clear();
}

Finalist FormSearch::finalistOf(const FittedForm& fit) const
{
    const auto& data = m_ranking.data();
    // exp(k · year) has a coefficient of 1e-117, and exp(k · (year - 1950)) one that means
    // something.
    const auto fromNearOrigin = [&](Expression node) {
        const auto [rate, input] =
            splitCoefficient(node.is(Builtin::Exp) ? node.operands[0] : number(1));
        const int twin =
            input.is(Expression::Kind::Variable) ? m_inputs.shiftedTwins[input.index] : -1;
        if (twin < 0) {
            return node;
        }
        const double origin = -m_inputs.meanings[twin].operands.back().value;
        return affine(std::exp(rate * origin), call(Builtin::Exp, affine(rate, variable(twin))));
    };
    auto expression = readable(fit, m_scales, m_inputs.x);
    const auto inputsUsed = expression.variables();
    if (std::ranges::max(m_inputs.shiftedTwins) >= 0 && !isExact(fit.loss)) {
        expression = transformed(expression, fromNearOrigin);
    }
    const auto isExponential = [](const Expression& factor) { return factor.is(Builtin::Exp); };
    const bool expands =
        m_logBase > 0 &&
        (m_data.rows() < data.rows() ||
         std::ranges::any_of(partsOf(expression, Expression::Kind::Product), isExponential));
    const double logFactor = m_logBase == 10 ? std::numbers::log10e : 1;
    if (expands) {
        expression = affine(logFactor, expandedLogarithm(expression, m_inputs.x.row(0)));
    }
    auto formula = withNamedConstants(expression, data.variables);
    if (m_inputs.meanings.size() != data.variables.size() || !data.categories.empty() ||
        m_view == View::Differences) {
        formula.outline = substituted(formula.outline, m_inputs.meanings);
    }
    const bool isConstant = formula.outline.variables().empty();
    double length = isConstant ? 0 : lengthFactor * lengthOf(fit.form, m_scales, 0);
    for (const int twin : m_inputs.shiftedTwins) {
        length += std::ranges::count(inputsUsed, twin) != 0 ? shiftedOrigin : 0;
    }
    for (const int input : inputsUsed) {
        length += m_inputs.meanings[input].variables().size() > 1 ? differenceOfInputs : 0;
    }
    if (expands) {
        formula = refitted(std::move(formula), data, m_ranking.weighting(), 1e-4);
    } else if (m_logBase > 0) {
        formula.outline = affine(logFactor, call(Builtin::Log, formula.outline));
    }
    Finalist finalist{std::move(formula), length + (m_logBase > 0 ? logarithmOfAll : 0)};
    finalist.view = m_view;
    return m_ranking.ranked(std::move(finalist));
}

std::vector<Finalist> FormSearch::newFinalists(const std::function<bool()>& mustStop)
{
    auto forms = m_search.shortest(10);
    std::ranges::copy(m_search.front(), std::back_inserter(forms));
    std::erase_if(forms, [&](const FittedForm& fit) {
        const auto key = fmt::format("{} {:.0f}", signatureOf(fit.form),
                                     std::log(fit.loss + exactLoss) / std::log(sameLoss));
        return !m_seen.insert(key).second;
    });
    const auto all = sample(INT_MAX);
    std::vector<Finalist> finalists(forms.size());
    parallelEach(static_cast<int>(forms.size()), [&](int i) {
        if (i == 0 || !mustStop()) {
            finalists[i] = finalistOf(finished(forms[i].form, all, m_scales));
        }
    });
    return finalists;
}

} // namespace vitrine
