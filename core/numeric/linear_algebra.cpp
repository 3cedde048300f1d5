#include "core/numeric/linear_algebra.h"

#include <Eigen/Cholesky>

namespace vitrine {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const RowMajor> mapped(const Matrix& m)
{
    return {m.values.data(), m.rows, m.columns};
}

Eigen::Map<RowMajor> mapped(Matrix& m)
{
    return {m.values.data(), m.rows, m.columns};
}

} // namespace

std::optional<Matrix> solvePositive(const Matrix& a, const Matrix& b)
{
    const Eigen::LLT<Eigen::MatrixXd> factor(mapped(a));
    if (factor.info() != Eigen::Success) {
        return std::nullopt;
    }
    Matrix x(b.rows, b.columns);
    mapped(x) = factor.solve(mapped(b));
    return mapped(x).allFinite() ? std::optional(std::move(x)) : std::nullopt;
}

Matrix product(const Matrix& a, const Matrix& b)
{
    Matrix result(a.rows, b.columns);
    mapped(result).noalias() = mapped(a) * mapped(b);
    return result;
}

std::optional<Matrix> inversePositive(const Matrix& a)
{
    Matrix identity(a.rows, a.rows);
    mapped(identity).setIdentity();
    return solvePositive(a, identity);
}

Matrix gram(const Matrix& a)
{
    Matrix result(a.columns, a.columns);
    mapped(result).noalias() = mapped(a).transpose() * mapped(a);
    return result;
}

Matrix leastSquares(const Matrix& a, const Matrix& b)
{
    auto normal = gram(a);
    mapped(normal).diagonal().array() += 1e-9 * a.rows;
    Matrix right(a.columns, b.columns);
    mapped(right).noalias() = mapped(a).transpose() * mapped(b);
    return solvePositive(normal, right).value_or(Matrix(a.columns, b.columns));
}

} // namespace vitrine
