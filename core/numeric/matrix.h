#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vitrine {

/// Row-major doubles.
struct Matrix {
    int rows = 0;
    int columns = 0;
    std::vector<double> values;

    Matrix() = default;
    Matrix(int rowCount, int columnCount, double fill = 0)
        : rows(rowCount), columns(columnCount), values(std::size_t(rowCount) * columnCount, fill)
    {
    }

    double* row(int r) { return values.data() + std::size_t(r) * columns; }
    const double* row(int r) const { return values.data() + std::size_t(r) * columns; }
    double& operator()(int r, int c) { return row(r)[c]; }
    double operator()(int r, int c) const { return row(r)[c]; }
    bool operator==(const Matrix&) const = default;

    std::vector<double> column(int c) const;
    void setColumn(int c, std::span<const double> column);
    Matrix withRows(std::span<const int> chosen) const;
    /// An empty matrix takes on the width of `more`.
    void appendRows(const Matrix& more);
    Matrix withColumns(std::span<const int> chosen) const;
};

} // namespace vitrine
