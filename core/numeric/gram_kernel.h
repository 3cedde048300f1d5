#pragma once

#include "core/numeric/matrix.h"

namespace vitrine {

/// A sum of products AᵀA over blocks of rows. It computes one triangle, on one thread.
class GramSum {
public:
    explicit GramSum(int columns);

    /// How many columns a block must have: the real ones, then zeros up to a whole vector.
    int blockWidth() const { return m_sums.columns; }
    void add(const Matrix& block);
    void add(const GramSum& other);
    Matrix result() const;

private:
    int m_columns;
    Matrix m_sums;
};

} // namespace vitrine
