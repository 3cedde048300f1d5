#include "core/numeric/matrix.h"

#include <algorithm>

namespace vitrine {

std::vector<double> Matrix::column(int c) const
{
    std::vector<double> result(rows);
    for (int r = 0; r < rows; ++r) {
        result[r] = (*this)(r, c);
    }
    return result;
}

void Matrix::setColumn(int c, std::span<const double> column)
{
    for (int r = 0; r < rows; ++r) {
        (*this)(r, c) = column[r];
    }
}

Matrix Matrix::withRows(std::span<const int> chosen) const
{
    Matrix result(static_cast<int>(chosen.size()), columns);
    for (int r = 0; r < result.rows; ++r) {
        std::copy_n(row(chosen[r]), columns, result.row(r));
    }
    return result;
}

Matrix Matrix::withColumns(std::span<const int> chosen) const
{
    Matrix result(rows, static_cast<int>(chosen.size()));
    for (int r = 0; r < rows; ++r) {
        std::ranges::transform(chosen, result.row(r), [&](int c) { return (*this)(r, c); });
    }
    return result;
}

void Matrix::appendRows(const Matrix& more)
{
    rows += more.rows;
    columns = more.columns;
    values.insert(values.end(), more.values.begin(), more.values.end());
}

} // namespace vitrine
