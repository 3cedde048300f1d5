#pragma once

/// Elementary functions of whole columns, within a few units in the last place of <cmath>'s.
/// `out` must not be `x`.
namespace vitrine {

void exponentials(const double* x, double* out, int count);
void sines(const double* x, double* out, int count);
void cosines(const double* x, double* out, int count);

double dotProduct(const double* a, const double* b, int count);

} // namespace vitrine
