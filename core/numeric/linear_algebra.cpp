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

} // namespace vitrine
