#include "core/curves/tape.h"

#include "core/numeric/elementary_kernel.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

using Kind = Expression::Kind;

template <class Function>
void fill(double* out, int count, Function valueAt)
{
    for (int r = 0; r < count; ++r) {
        out[r] = valueAt(r);
    }
}

} // namespace

Tape::Tape(const Expression& expression, const Matrix& x)
    : m_rows(x.rows), m_values(expression.nodeCount(), x.rows), m_adjoints(m_values)
{
    record(expression, x);
}

int Tape::record(const Expression& expression, const Matrix& x)
{
    Node node{expression.kind,
              expression.index,
              {},
              expression.is(Kind::Constant),
              expression.is(Kind::Variable)};
    for (const auto& operand : expression.operands) {
        node.operands.push_back(record(operand, x));
        node.hasConstants |= m_nodes[node.operands.back()].hasConstants;
        node.hasVariables |= m_nodes[node.operands.back()].hasVariables;
    }
    if (expression.is(Kind::Power) && node.hasConstants &&
        !m_nodes[node.operands[0]].hasConstants) {
        const double* base = m_values.row(node.operands[0]);
        node.logarithms.resize(m_rows);
        fill(node.logarithms.data(), m_rows, [&](int r) { return std::log(base[r]); });
    }
    const int place = static_cast<int>(m_nodes.size());
    m_nodes.push_back(std::move(node));
    if (expression.operands.empty()) {
        fill(m_values.row(place), m_rows, [&](int r) {
            return expression.is(Kind::Variable) ? x(r, expression.index) : expression.value;
        });
    } else if (!m_nodes[place].hasConstants) {
        compute(place);
    }
    return place;
}

std::span<const double> Tape::values(std::span<const double> constants)
{
    for (int place = 0; place < std::ssize(m_nodes); ++place) {
        if (const auto& node = m_nodes[place]; node.kind == Kind::Constant) {
            std::fill_n(m_values.row(place), m_rows, constants[node.index]);
        } else if (node.hasConstants) {
            compute(place);
        }
    }
    return {m_values.row(m_values.rows - 1), static_cast<std::size_t>(m_rows)};
}

void Tape::compute(int place)
{
    const auto& node = m_nodes[place];
    const int count = node.hasVariables ? m_rows : std::min(1, m_rows);
    double* out = m_values.row(place);
    const double* first = m_values.row(node.operands.front());
    const double* last = m_values.row(node.operands.back());
    const auto function = static_cast<Builtin>(node.index);
    if (node.kind == Kind::Sum || node.kind == Kind::Product) {
        for (const int operand : std::span(node.operands).subspan(1)) {
            const double* next = m_values.row(operand);
            node.kind == Kind::Sum ? fill(out, count, [=](int r) { return first[r] + next[r]; })
                                   : fill(out, count, [=](int r) { return first[r] * next[r]; });
            first = out;
        }
    } else if (node.kind == Kind::Power) {
        raise(node, out, count);
    } else if (node.operands.size() == 2) {
        fill(out, count, [=](int r) { return last[r] + valueOf(function, first[r] - last[r]); });
    } else if (function == Builtin::Exp) {
        exponentials(first, out, count);
    } else if (function == Builtin::Sin || function == Builtin::Cos) {
        (function == Builtin::Sin ? sines : cosines)(first, out, count);
    } else {
        fill(out, count, [=](int r) { return valueOf(function, first[r]); });
    }
    std::fill(out + count, out + m_rows, count > 0 ? out[0] : 0);
}

void Tape::raise(const Node& node, double* out, int count)
{
    const double* base = m_values.row(node.operands[0]);
    const double* exponent = m_values.row(node.operands[1]);
    const double p = m_nodes[node.operands[1]].kind == Kind::Number && count > 0 ? *exponent : NAN;
    if (p == 2 || p == -2) {
        p > 0 ? fill(out, count, [=](int r) { return base[r] * base[r]; })
              : fill(out, count, [=](int r) { return 1 / (base[r] * base[r]); });
    } else if (p == -1) {
        fill(out, count, [=](int r) { return 1 / base[r]; });
    } else if (p == 0.5 || p == -0.5) {
        fill(out, count,
             [=](int r) { return p > 0 ? std::sqrt(base[r]) : 1 / std::sqrt(base[r]); });
    } else {
        fill(out, count, [=](int r) { return std::pow(base[r], exponent[r]); });
    }
}

void Tape::slopes(Matrix& byConstant)
{
    std::ranges::fill(byConstant.values, 0);
    std::fill_n(m_adjoints.row(m_adjoints.rows - 1), m_rows, 1);
    for (int place = m_adjoints.rows - 1; place >= 0; --place) {
        if (const auto& node = m_nodes[place]; node.kind == Kind::Constant) {
            double* total = byConstant.row(node.index);
            const double* slope = m_adjoints.row(place);
            fill(total, m_rows,
                 [=](int r) { return total[r] + (std::isfinite(slope[r]) ? slope[r] : 0); });
        } else if (node.hasConstants) {
            passBack(place);
        }
    }
}

/// Each node has one parent, so its adjoint is written once.
void Tape::passBack(int place)
{
    const auto& node = m_nodes[place];
    if (node.kind == Kind::Power) {
        passBackThroughPower(place);
        return;
    }
    const double* above = m_adjoints.row(place);
    const double* value = m_values.row(place);
    const auto function = static_cast<Builtin>(node.index);
    for (const int operand : node.operands) {
        if (!m_nodes[operand].hasConstants) {
            continue;
        }
        double* out = m_adjoints.row(operand);
        const double* own = m_values.row(operand);
        const auto scaleBy = [&](auto factorAt) {
            fill(out, m_rows, [&](int r) { return above[r] * factorAt(r); });
        };
        if (node.kind != Kind::Call) {
            std::copy_n(above, m_rows, out);
            for (const int other : node.operands) {
                if (const double* factor = m_values.row(other);
                    node.kind == Kind::Product && other != operand) {
                    fill(out, m_rows, [=](int r) { return out[r] * factor[r]; });
                }
            }
        } else if (node.operands.size() == 2) {
            const double* other = m_values.row(node.operands[operand == node.operands[0] ? 1 : 0]);
            scaleBy([=](int r) { return tangentOf(function, own[r] - other[r]).slope; });
        } else if (function == Builtin::Exp) {
            scaleBy([=](int r) { return value[r]; });
        } else if (function == Builtin::Sin || function == Builtin::Cos) {
            (function == Builtin::Sin ? cosines : sines)(own, out, m_rows);
            scaleBy([=](int r) { return function == Builtin::Sin ? out[r] : -out[r]; });
        } else {
            scaleBy([=](int r) { return tangentOf(function, own[r]).slope; });
        }
    }
}

void Tape::passBackThroughPower(int place)
{
    const auto& node = m_nodes[place];
    const double* above = m_adjoints.row(place);
    const double* value = m_values.row(place);
    const double* base = m_values.row(node.operands[0]);
    const double* exponent = m_values.row(node.operands[1]);
    if (m_nodes[node.operands[0]].hasConstants) {
        fill(m_adjoints.row(node.operands[0]), m_rows,
             [=](int r) { return above[r] * exponent[r] * value[r] / base[r]; });
    }
    if (m_nodes[node.operands[1]].hasConstants) {
        fill(m_adjoints.row(node.operands[1]), m_rows, [&](int r) {
            return above[r] * value[r] *
                   (node.logarithms.empty() ? std::log(base[r]) : node.logarithms[r]);
        });
    }
}

} // namespace vitrine
