#pragma once

#include "core/attention/attention_picture.h"

#include <QImage>

namespace vitrine {

/// The cell of `grid` that a pixel of an image of that size falls in.
int cellAt(QPoint pixel, QSize image, GridSize grid);

/// `weights` on `grid`, from 0 to `top`, with the backdrop showing through.
QImage heatOver(const QImage& backdrop, std::span<const float> weights, GridSize grid, float top);

/// A pixel for each value: heat if none is negative, and otherwise blue through white to red.
QImage matrixImage(std::span<const float> values, GridSize size);

} // namespace vitrine
