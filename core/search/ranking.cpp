#include "core/search/ranking.h"

#include "core/base/random.h"
#include "core/formula/tidy.h"
#include "core/search/form_fit.h"

#include <numbers>

namespace vitrine {
namespace {

// In nats.
constexpr double marginOverConstant = 4;
/// Of two formulas that fit alike, a usual one with a constant more beats an odd one.
constexpr double structureWeight = 1.4;
constexpr double constantsDiscount = 1.5;
constexpr double wildBetweenRows = 12;
constexpr double wildBeyondRows = 3;
constexpr double extremeExponent = 8;
constexpr double slightExponent = 4;
constexpr double partOfAWave = 3;
/// A search tries so many formulas that one of them fits a few rows of noise. So among few rows,
/// each so many nats of a formula's structure use up one of them.
constexpr double natsPerRow = 5;
constexpr double fewRows = 20;

/// For parts that only stand in for another function: year^35 is an exponential, x^0.05 a
/// logarithm, and a wave that hardly turns once a parabola.
double disguiseOf(const Expression& node, const Matrix& rows, bool hasOneInput)
{
    double nats = 0;
    if (node.is(Expression::Kind::Power) && node.operands[1].is(Expression::Kind::Constant)) {
        const double size = std::abs(node.operands[1].value);
        nats += size > 10 ? extremeExponent : size < 0.2 ? slightExponent : 0;
    }
    if (hasOneInput && (node.is(Builtin::Sin) || node.is(Builtin::Cos)) &&
        !node.constants().empty()) {
        nats += rangeOf(evaluate(node.operands[0], rows)).span() < 2 * std::numbers::pi
                    ? partOfAWave
                    : 0;
    }
    for (const auto& operand : node.operands) {
        nats += disguiseOf(operand, rows, hasOneInput);
    }
    return nats;
}

std::vector<double> relativeWeights(const Measurements& data)
{
    auto weights = Weighting{INFINITY, !data.errors.empty()}.weights(data, data.y);
    const double usual = median(weights);
    std::ranges::for_each(weights, [=](double& weight) { weight /= usual; });
    return weights;
}

/// With one input, the middle of each gap. With several, points between two rows.
Matrix rowsBetween(const Measurements& data)
{
    constexpr int most = 100;
    const auto numeric = data.numericVariables();
    auto rows = data.sampled(most).x;
    if (numeric.size() == 1) {
        auto x = rows.column(numeric[0]);
        std::ranges::sort(x);
        for (int r = 0; r < rows.rows; ++r) {
            rows(r, numeric[0]) = std::midpoint(x[r], x[std::min(r + 1, rows.rows - 1)]);
        }
        return rows;
    }
    for (int r = 0; r + 1 < rows.rows; ++r) {
        for (const int v : numeric) {
            rows(r, v) = std::lerp(rows(r, v), rows(r + 1, v), 0.1);
        }
    }
    return rows;
}

} // namespace

Matrix rowsAround(const Measurements& data, double share, int count)
{
    auto random = randomFor(0, Stream::Preview);
    const auto numeric = data.numericVariables();
    std::vector<int> chosen(count);
    std::ranges::generate(chosen, [&] { return randomBelow(data.rows(), random); });
    auto rows = data.x.withRows(chosen);
    for (const int v : numeric) {
        const auto range = rangeOf(data.x.column(v));
        Interval wider{range.low - share * range.span(), range.high + share * range.span()};
        wider.low = range.low >= 0 ? std::max(wider.low, range.low / (1 + 2 * share)) : wider.low;
        wider.high =
            range.high <= 0 ? std::min(wider.high, range.high / (1 + 2 * share)) : wider.high;
        // With several inputs, each row moves one of them.
        const auto turn = std::ranges::find(numeric, v) - numeric.begin();
        for (auto r = turn; r < count; r += std::ssize(numeric)) {
            rows(static_cast<int>(r), v) = wider.at(static_cast<double>(r) / (count - 1));
        }
    }
    return rows;
}

Ranking::Ranking(Measurements data)
    : m_data(std::move(data)), m_weights(relativeWeights(m_data)),
      m_scales(Matrix(m_data.rows(), 0), m_data.y),
      m_sample(Matrix(m_data.rows(), 0), m_data.y, m_weights, m_data.rows(), m_scales, {}),
      m_between(rowsBetween(m_data)), m_beyond(rowsAround(m_data, 0.2, 50))
{
}

void Ranking::setScale(const ErrorScale& scale)
{
    m_sample =
        Sample(Matrix(m_data.rows(), 0), m_data.y, m_weights, m_data.rows(), m_scales, scale);
}

ErrorScale Ranking::scaleFor(const Formula& formula) const
{
    if (!m_data.errors.empty()) {
        return {};
    }
    auto predicted = evaluate(formula.expression(), m_data.x);
    std::ranges::for_each(predicted, [&](double& value) { value /= m_scales.target; });
    return ErrorScale::fittedTo(predicted, m_sample.target);
}

Weighting Ranking::weighting() const
{
    const double knee = scale().knee * m_scales.target;
    const bool isRelative =
        std::ranges::all_of(m_data.y, [&](double y) { return std::abs(y) > 10 * knee; });
    return {isRelative ? 0 : knee, !m_data.errors.empty(), std::isfinite(scale().outlier)};
}

ErrorScale Ranking::scaleOf(const Weighting& weighting) const
{
    return {std::max(weighting.knee / m_scales.target, 1e-6)};
}

std::vector<double> Ranking::residuals(const Measurements& rows,
                                       std::span<const double> predicted) const
{
    const auto weights = &rows == &m_data ? m_weights : relativeWeights(rows);
    std::vector<double> all(rows.rows());
    for (int r = 0; r < rows.rows(); ++r) {
        all[r] = std::sqrt(weights[r] * m_sample.rows / m_sample.variation) *
                 scale().residual(predicted[r] / m_scales.target, rows.y[r] / m_scales.target);
    }
    return all;
}

/// A function in disguise, or a pole or a wild swing between the rows or just beyond them.
double Ranking::wildness(const Expression& expression) const
{
    const auto range = rangeOf(m_data.y);
    const auto strays = [&](const Matrix& rows, double spans) {
        const Interval calm{range.at(-spans), range.at(1 + spans)};
        return std::ranges::any_of(evaluate(expression, rows),
                                   [&](double y) { return !calm.contains(y); });
    };
    const bool hasOneInput = m_data.numericVariables().size() == 1;
    return disguiseOf(expression, m_between, hasOneInput) +
           (hasOneInput && strays(m_between, 1) ? wildBetweenRows : 0) +
           (hasOneInput && strays(m_beyond, 20) ? wildBeyondRows : 0);
}

double Ranking::lengthAsApproximation(const Finalist& finalist, int rows)
{
    const double counted = std::min<double>(rows, std::clamp(rows / 16.0, 14.0, 40.0));
    return finalist.length - (rows - counted) / 2 * std::log(finalist.loss + exactLoss);
}

Finalist Ranking::ranked(Finalist finalist) const
{
    const auto expression = finalist.formula.expression();
    const auto errors = residuals(m_data, evaluate(expression, m_data.x));
    const double rows = m_data.rows();
    finalist.size = complexityOf(finalist.formula.notationWithNumbers(m_data.x.columns, 0));
    finalist.loss = std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / rows;
    if (!std::isfinite(finalist.loss)) {
        finalist.length = finalist.loss = INFINITY;
        return finalist;
    }
    const double usedUp = finalist.structureLength / natsPerRow * std::min(1.0, fewRows / rows);
    const auto free = static_cast<double>(finalist.formula.freeConstants().size());
    finalist.length = std::max(1.0, rows - usedUp) / 2 * std::log(finalist.loss + exactLoss) +
                      structureWeight * finalist.structureLength +
                      free * (freeConstantLength(m_data.rows(), finalist.loss) - constantsDiscount);
    if (!expression.variables().empty()) {
        finalist.length += marginOverConstant + (isExact(finalist.loss) ? 0 : wildness(expression));
    }
    return finalist;
}

} // namespace vitrine
