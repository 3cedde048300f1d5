#pragma once

#include "core/formula/builtin.h"
#include "core/numeric/matrix.h"

#include <functional>

namespace vitrine {

/// A formula as a tree. The functions below build it in a simplified form: sums and products are
/// flat and ordered, like terms and like bases are collected, and numbers are folded.
struct Expression {
    /// A Constant is a number that was fitted: it is never folded, nor printed as a fraction.
    /// A Spline is an unnamed curve, numbered by `index`; it can be printed but not evaluated.
    enum class Kind { Number, Constant, Variable, Power, Product, Sum, Call, Spline };

    Kind kind = Kind::Number;
    double value = 0;
    int index = 0; ///< of a Constant, a Variable, a Spline or a Call's Builtin
    /// A Power has its base and its exponent. A Product has its number first, and a Sum last.
    std::vector<Expression> operands = {};

    bool is(Kind other) const { return kind == other; }
    bool is(double number) const { return kind == Kind::Number && value == number; }
    bool is(Builtin function) const { return kind == Kind::Call && builtin() == function; }
    Builtin builtin() const { return static_cast<Builtin>(index); }
    bool operator==(const Expression&) const = default;

    int nodeCount() const;
    /// The distinct indices of its variables, in rising order.
    std::vector<int> variables() const;
    /// Likewise of its constants.
    std::vector<int> constants() const;
    /// Gives Constant i the value values[i].
    void setConstants(std::span<const double> values);
};

Expression number(double value);
Expression constant(int index, double value = 0);
Expression variable(int index);
Expression sum(std::vector<Expression> terms);
Expression product(std::vector<Expression> factors);
Expression power(Expression base, Expression exponent);
Expression call(Builtin function, Expression argument);
/// For Max and Min.
Expression call(Builtin function, Expression first, Expression second);
/// scale · x + offset
Expression affine(double scale, Expression x, double offset = 0);

/// A node like `node` over other operands.
Expression rebuilt(const Expression& node, std::vector<Expression> operands);
/// Rebuilds the tree from its leaves up, passing each node through `change`.
Expression transformed(const Expression& expression,
                       const std::function<Expression(Expression)>& change);
Expression substituted(const Expression& expression, const std::vector<Expression>& variables);
/// With each Constant as a plain number, and so simplified.
Expression withPlainNumbers(const Expression& expression);

/// A term as its number and the rest, and a factor as its base and its constant exponent.
std::pair<double, Expression> splitCoefficient(const Expression& term);
std::pair<Expression, double> splitExponent(const Expression& factor);
/// The operands if it is of that kind; otherwise, the expression itself.
std::vector<Expression> partsOf(const Expression& expression, Expression::Kind kind);

/// The value, and the slope along the variable `along`.
Tangent evaluate(const Expression& expression, const double* variables, int along = -1);
/// One value for each row; the columns are the variables.
std::vector<double> evaluate(const Expression& expression, const Matrix& rows);

} // namespace vitrine
