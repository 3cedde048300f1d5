#include "core/curves/starting_values.h"

#include "core/numeric/periodogram.h"

#include <numbers>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

class Starter {
public:
    Starter(const Formula& formula, const Measurements& data, const Landmarks& landmarks,
            Random& random)
        : m_formula(formula), m_tree(formula.outline), m_values(formula.values()), m_data(data),
          m_landmarks(landmarks), m_random(random)
    {
    }

    std::vector<double> draw(const std::vector<int>& linear) &&
    {
        for (const int k : linear) {
            m_values[k] = 1;
        }
        m_tree.setConstants(m_values);
        const int row = anyRow();
        aim(m_tree, {m_data.y[row], row, linear.empty()});
        for (std::size_t k = 0; k < m_values.size(); ++k) {
            // The outline has only the first level of a constant that varies.
            const bool isLaterLevel =
                k > 0 && m_formula.constants[k].name == m_formula.constants[k - 1].name;
            m_values[k] = !std::isnan(m_values[k]) ? m_values[k]
                          : isLaterLevel           ? m_values[k - 1]
                                                   : 1;
        }
        return std::move(m_values);
    }

private:
    /// The value that a part should have at a row. It is firm if no linear constant can make up
    /// for a miss.
    struct Goal {
        double value = 1;
        int row = 0;
        bool isFirm = false;
    };

    int anyRow() { return static_cast<int>(randomBelow(m_data.rows(), m_random)); }
    double anySign() { return randomChance(m_random, 0.5) ? 1 : -1; }
    double valueAt(const Expression& node, int row) const
    {
        return evaluate(node, m_data.x.row(row)).value;
    }

    static bool isOpen(const Expression& node)
    {
        return node.is(Kind::Constant) ? std::isnan(node.value)
                                       : std::ranges::any_of(node.operands, isOpen);
    }
    static bool isBareConstant(const Expression& node)
    {
        return isOpen(node) && node.variables().empty();
    }

    void set(int k, double value)
    {
        const auto [low, high] = m_formula.constants[k].bounds;
        value = std::isfinite(value) && value != 0 ? value : 1;
        value = value < low || value > high ? -value : value;
        if (value < low || value > high) {
            value = std::isfinite(high - low) ? randomUniform(m_random, low, high)
                    : std::isfinite(low)      ? low + std::abs(value)
                                              : high - std::abs(value);
        }
        m_values[k] = value;
        m_tree.setConstants(m_values);
    }

    void aim(const Expression& node, Goal goal)
    {
        if (!isOpen(node)) {
            return;
        }
        switch (node.kind) {
        case Kind::Constant:
            return set(node.index, goal.value);
        case Kind::Sum:
            return aimSum(node, goal);
        case Kind::Product:
            return aimProduct(node, goal);
        case Kind::Power:
            return aimPower(node, goal);
        default:
            return aimCall(node, goal);
        }
    }

    /// Its constants come last, and make up for the rest.
    void aimProduct(const Expression& node, Goal goal)
    {
        const auto& factors = node.operands;
        auto chosen = std::ranges::find_if(factors, isBareConstant);
        chosen = chosen != factors.end() ? chosen : std::ranges::find_if(factors, isOpen);
        double rest = 1;
        for (const auto& factor : factors) {
            if (&factor != &*chosen) {
                aim(factor, {1, anyRow()});
                rest *= valueAt(factor, goal.row);
            }
        }
        aim(*chosen, {goal.value / rest, goal.row, goal.isFirm});
    }

    void aimSum(const Expression& node, Goal goal)
    {
        // Half the time the terms cancel at a notable row, as x - x0 does at a peak.
        const bool cancels = randomChance(m_random, 0.6);
        const int row = goal.isFirm ? goal.row
                        : cancels   ? m_landmarks.notableRow(m_random)
                                    : anyRow();
        std::vector<const Expression*> open;
        double known = 0;
        for (const auto& term : node.operands) {
            if (isOpen(term)) {
                open.push_back(&term);
            } else {
                known += valueAt(term, row);
            }
        }
        std::ranges::stable_partition(open,
                                      [](const auto* term) { return !isBareConstant(*term); });
        for (const auto* term : open) {
            const double size = known != 0 && !goal.isFirm ? known : goal.value;
            const bool isLast = term == open.back();
            const double value = goal.isFirm && isLast ? goal.value - known
                                 : cancels && isLast
                                     ? -size * (1 + 1e-6)
                                     : (randomChance(m_random, 0.7) ? 1 : -1) * size *
                                           randomLogUniform(m_random, 0.03, 30);
            aim(*term, {value, row, goal.isFirm && isLast});
            known += valueAt(*term, row);
        }
    }

    void aimPower(const Expression& node, Goal goal)
    {
        const auto& exponent = node.operands[1];
        const double p =
            (randomChance(m_random, 0.7) ? 1 : -1) * randomLogUniform(m_random, 0.3, 4);
        aim(exponent, {p, goal.row});
        const double size = std::pow(std::abs(goal.value), 1 / valueAt(exponent, goal.row));
        aim(node.operands[0], {exponent.is(-1.0) ? 1 / goal.value : size, goal.row, goal.isFirm});
    }

    void aimCall(const Expression& node, Goal goal)
    {
        const auto& argument = node.operands[0];
        if (node.operands.size() == 2) {
            const auto& other = node.operands[1];
            aim(argument, {isOpen(other) ? goal.value : valueAt(other, goal.row), goal.row});
            aim(other, {valueAt(argument, goal.row), goal.row});
        } else if (goal.isFirm && (node.is(Builtin::Exp) || node.is(Builtin::Log))) {
            const double inside =
                node.is(Builtin::Exp) ? std::log(std::abs(goal.value)) : std::exp(goal.value);
            aim(argument, {inside, goal.row, true});
        } else if (node.is(Builtin::Sin) || node.is(Builtin::Cos)) {
            aimWave(argument);
        } else {
            const double most = node.is(Builtin::Exp) ? 100 : 10;
            const double sign = node.is(Builtin::Log) ? 1 : anySign();
            aim(argument, {sign * randomLogUniform(m_random, 0.2, most), anyRow()});
        }
    }

    /// Least squares finds a frequency only from close by, so it starts at a periodogram's peak.
    void aimWave(const Expression& angle)
    {
        auto open = angle.constants();
        std::erase_if(open, [&](int k) { return !std::isnan(m_values[k]); });
        const int row = anyRow();
        aim(angle, {randomUniform(m_random, 0.5, 2 * std::numbers::pi), row});
        const auto variables = angle.variables();
        if (variables.empty() || randomChance(m_random, 0.1)) {
            return;
        }
        const auto& peaks = m_landmarks.frequenciesAlong(variables.front());
        const auto slope = [&] {
            return std::abs(evaluate(angle, m_data.x.row(row), variables.front()).slope);
        };
        for (const int k : peaks.empty() ? std::vector<int>() : open) {
            const double before = slope();
            const double value = m_values[k];
            set(k, 2 * value);
            const double power = std::log2(slope() / before);
            const auto peak = randomBelow(1 + randomBelow(peaks.size(), m_random), m_random);
            const bool setsTheRate = std::abs(power) > 0.1;
            set(k, setsTheRate ? std::abs(value) * std::pow(peaks[peak] / before, 1 / power)
                               : value + randomUniform(m_random, -2, 2));
        }
    }

    const Formula& m_formula;
    Expression m_tree; ///< the outline, with NaN for each constant that is still open
    std::vector<double> m_values;
    const Measurements& m_data;
    const Landmarks& m_landmarks;
    Random& m_random;
};

} // namespace

Landmarks::Landmarks(const Measurements& data, std::span<const double> values)
{
    const double centre = median({values.begin(), values.end()});
    const double usual = deviation(values) + 1e-300;
    double total = 0;
    for (const double value : values) {
        m_cumulative.push_back(total += 0.5 + std::pow((value - centre) / usual, 2));
    }
    const auto numeric = data.numericVariables();
    for (int v = 0; v < data.x.columns; ++v) {
        m_frequencies[v] = std::ranges::count(numeric, v) != 0
                               ? strongestFrequencies(data.x.column(v), values, 5)
                               : std::vector<double>();
    }
}

int Landmarks::notableRow(Random& random) const
{
    const auto found = std::lower_bound(m_cumulative.begin(), m_cumulative.end() - 1,
                                        randomUniform(random) * m_cumulative.back());
    return static_cast<int>(found - m_cumulative.begin());
}

std::vector<double> randomStart(const Formula& formula, const std::vector<int>& linear,
                                const Measurements& data, const Landmarks& landmarks,
                                Random& random)
{
    return Starter(formula, data, landmarks, random).draw(linear);
}

} // namespace vitrine
