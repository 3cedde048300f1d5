#pragma once

#include "widgets/common/layouts.h"

#include <QSlider>

namespace vitrine {

/// Its value is the gain to show images with.
inline QSlider* brightnessSlider()
{
    auto* slider = named(new QSlider(Qt::Horizontal), "Brightness",
                         "Brighten the images to reveal noise that is left in the black.");
    slider->setRange(1, 30);
    return slider;
}

} // namespace vitrine
