#pragma once

#include <QImage>

/// Pictures with 16 bits a sample. Cameras and scanners often fill only the lowest 10 or 12.
namespace vitrine {

/// The brightest sample, unless it is a lone hot pixel far above the rest. 0 for an 8-bit picture.
int deepPeakOf(const QImage& image);

/// Scales the samples so that `white` becomes 65,535. An 8-bit picture stays as it is, as does any
/// if `white` is 0.
void stretchDeep(QImage& image, int white);

} // namespace vitrine
