#pragma once

#include "core/formula/expression.h"

namespace vitrine {

/// An expression on all the rows at once, with its slopes by its constants, in reverse mode.
/// evaluate() is its plain twin.
class Tape {
public:
    /// x: [rows, variables]
    Tape(const Expression& expression, const Matrix& x);

    /// One for each row. They last until the next call.
    std::span<const double> values(std::span<const double> constants);
    /// At the last values(): [constants, rows]. Where the value has a limit and its slope does not,
    /// as 1/(1 + (K/x)^n) has at x = 0, the slope is 0.
    void slopes(Matrix& byConstant);

private:
    struct Node {
        Expression::Kind kind;
        int index = 0;
        std::vector<int> operands = {};
        bool hasConstants = false;
        bool hasVariables = false;
        /// Of a Power whose base has no constants: the base's logarithms.
        std::vector<double> logarithms = {};
    };

    int record(const Expression& expression, const Matrix& x);
    void compute(int place);
    void raise(const Node& node, double* out, int count);
    void passBack(int place);
    void passBackThroughPower(int place);

    int m_rows;
    std::vector<Node> m_nodes;
    Matrix m_values;   ///< [nodes, rows]
    Matrix m_adjoints; ///< likewise
};

} // namespace vitrine
