#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/discovery/finishing.h"
#include "core/formula/notation.h"
#include "core/formula/parser.h"
#include "core/formula/tidy.h"

namespace vitrine {
namespace {

/// The formula's variables are the columns, then its unknowns.
class TypedProblem : public LeastSquaresProblem {
public:
    TypedProblem(const Expression& formula, const Evidence& evidence, int rows)
        : m_formula(formula), m_evidence(evidence),
          m_rows(std::min(rows, evidence.training().x.rows))
    {
    }

    int rows() const { return m_rows; }
    double cost(std::span<const double> unknowns) override { return accumulate(unknowns, 0).cost; }
    NormalEquations linearise(std::span<const double> unknowns) override
    {
        return accumulate(unknowns, static_cast<int>(unknowns.size()));
    }

private:
    NormalEquations accumulate(std::span<const double> unknowns, int slopeCount) const
    {
        const auto& [x, y, weights, features] = m_evidence.training();
        const auto& scale = m_evidence.scale();
        const double unit = m_evidence.units().target;
        std::vector<double> values(x.columns);
        values.insert(values.end(), unknowns.begin(), unknowns.end());
        std::vector<double> slopes(slopeCount);
        NormalEquations equations(slopeCount);
        for (int r = 0; r < m_rows; ++r) {
            std::copy_n(x.row(r), x.columns, values.begin());
            const double predicted = evaluate(m_formula, values.data()).value / unit;
            const double root = std::sqrt(weights[r]);
            for (int k = 0; k < slopeCount; ++k) {
                slopes[k] = root * scale.slope(predicted, y[r] / unit) *
                            evaluate(m_formula, values.data(), x.columns + k).slope / unit;
            }
            equations.add(slopes, root * scale.residual(predicted, y[r] / unit));
        }
        return equations;
    }

    const Expression& m_formula;
    const Evidence& m_evidence;
    int m_rows;
};

/// An unknown is likely to be near 1, or near the size of a column or of its inverse.
std::vector<double> bestOfManyStarts(const Expression& formula, int unknowns,
                                     const Evidence& evidence)
{
    constexpr int starts = 80;
    const auto& units = evidence.units();
    std::vector sizes{1.0, 1.0, units.target};
    for (const int column : formula.variables()) {
        if (column < units.count()) {
            const double size = units.inputs[column];
            sizes.insert(sizes.end(), {size, 1 / size, units.target / size});
        }
    }
    TypedProblem few(formula, evidence, 100);
    auto random = randomFor(0, Stream::Weights);
    LevenbergMarquardt best{.parameters = {}, .cost = INFINITY};
    for (int start = 0; start < starts; ++start) {
        LevenbergMarquardt method{std::vector(unknowns, 1.0), 1e-3, 1e-30};
        for (double& value : start == 0 ? std::span<double>() : method.parameters) {
            value = (random() % 4 == 0 ? -1 : 1) * sizes[random() % sizes.size()] *
                    std::exp(randomNormal(random));
        }
        method.minimise(few, 30, 1e-4);
        best = method.cost < 0.999 * best.cost ? method : best;
    }
    if (!std::isfinite(best.cost)) {
        throw Error("That formula is undefined on some of the rows, whatever its constants.");
    }
    return best.parameters;
}

} // namespace

Candidate fitTypedFormula(const std::string& text, const Evidence& evidence)
{
    constexpr int mostUnknowns = 20;
    const int columns = evidence.units().count();
    Vocabulary vocabulary{evidence.variables(), true};
    const auto equals = text.find('=');
    const auto formula =
        parseFormula(equals == text.npos ? text : text.substr(equals + 1), vocabulary);
    const auto unknowns = std::span(vocabulary.names).subspan(columns);
    const auto used = formula.variables();

    for (const auto& name : unknowns) {
        if (std::ranges::count(evidence.data().table().names(), name) != 0) {
            throw Error("{} is a column but not an input, so the formula cannot use it.", name);
        }
        if (const int twin = findText(evidence.variables(), name);
            twin >= 0 && name.size() > 1 && std::ranges::count(used, twin) == 0) {
            throw Error(R"(The formula has "{}", and the column is "{}".)", name,
                        evidence.variables()[twin]);
        }
    }
    if (std::ranges::none_of(used, [&](int index) { return index < columns; })) {
        throw Error("That formula uses none of the inputs, which are: {:.400}.",
                    fmt::to_string(fmt::join(quotedNames(evidence.variables()), ", ")));
    }
    if (std::ssize(unknowns) > mostUnknowns) {
        throw Error("A formula may have {} unknowns, and this one has {}.", mostUnknowns,
                    unknowns.size());
    }
    TypedProblem problem(formula, evidence, evidence.training().x.rows);
    LevenbergMarquardt method{
        bestOfManyStarts(formula, static_cast<int>(unknowns.size()), evidence), 1e-3, 1e-30};
    method.minimise(problem, 100, 1e-12);

    Candidate candidate;
    std::vector<Expression> replacements(columns);
    std::ranges::transform(allIndices(columns), replacements.begin(), variable);
    const auto covariance = covarianceOf(problem.linearise(method.parameters).curvature);
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
        std::vector<double> along(unknowns.size());
        along[k] = 1;
        replacements.push_back(number(method.parameters[k]));
        candidate.constants.push_back(
            {unknowns[k], method.parameters[k],
             covariance ? standardError(*covariance, along, method.cost, problem.rows())
                        : INFINITY});
    }
    candidate.expression = substituted(formula, replacements);
    candidate.complexity = complexityOf(candidate.expression);
    // The user chose the form, not the search, so it is charged little for it.
    const auto length = [&](double freeCost) {
        return candidate.complexity / 2.0 + freeCost * std::ssize(unknowns);
    };
    if (!evidence.judge(
            candidate,
            [&](const Evidence::Rows& rows) { return evaluate(candidate.expression, rows.x); },
            length)) {
        throw Error("That formula is undefined on some of the rows.");
    }
    return candidate;
}

} // namespace vitrine
