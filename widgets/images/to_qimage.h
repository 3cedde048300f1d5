#pragma once

#include "core/sources/images.h"

#include <QImage>

namespace vitrine {

/// `gain` brightens the image, which reveals faint noise.
QImage toQImage(const Images& images, int index, double gain = 1);

} // namespace vitrine
