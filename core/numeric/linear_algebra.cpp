#include "core/numeric/linear_algebra.h"

#include "core/base/interruption.h"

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

/// A system of thousands of unknowns takes many seconds, so it is solved in panels of this many
/// columns, between which it can be interrupted.
Eigen::Index panelWidth(Eigen::Index unknowns)
{
    return unknowns <= 800 ? 800 : 64;
}

/// Puts L, where a = L Lᵀ, in the lower triangle. Returns whether `a` is positive definite.
bool factorise(Eigen::MatrixXd& a)
{
    for (Eigen::Index done = 0; done < a.rows(); done += panelWidth(a.rows())) {
        stopIfInterrupted();
        const auto width = std::min(panelWidth(a.rows()), a.rows() - done);
        const auto rest = a.rows() - done - width;
        Eigen::Ref<Eigen::MatrixXd> corner = a.block(done, done, width, width);
        const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(corner);
        if (factor.info() != Eigen::Success) {
            return false;
        }
        if (rest > 0) {
            auto below = a.block(done + width, done, rest, width);
            factor.matrixU().solveInPlace<Eigen::OnTheRight>(below);
            a.bottomRightCorner(rest, rest).selfadjointView<Eigen::Lower>().rankUpdate(below, -1);
        }
    }
    return true;
}

} // namespace

std::optional<Matrix> solvePositive(const Matrix& a, const Matrix& b)
{
    Eigen::MatrixXd factor = mapped(a);
    if (!factorise(factor)) {
        return std::nullopt;
    }
    auto x = b;
    const auto solve = [&](auto&& panel) {
        factor.triangularView<Eigen::Lower>().solveInPlace(panel);
        factor.transpose().triangularView<Eigen::Upper>().solveInPlace(panel);
    };
    for (Eigen::Index done = 0; done < x.columns; done += panelWidth(a.rows)) {
        stopIfInterrupted();
        if (x.columns == 1 && x.rows <= 40) { // where setting up a blocked solve would dominate
            solve(Eigen::Map<Eigen::VectorXd>(x.values.data(), x.rows));
        } else {
            solve(mapped(x).middleCols(done, std::min(panelWidth(a.rows), x.columns - done)));
        }
    }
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
