#pragma once

#include "core/storage/files.h"
#include "widgets/common/canvas.h"
#include "widgets/common/message_bar.h"

namespace vitrine {

/// Something to draw, and how large.
struct Picture {
    QSize dots;
    int dotsPerInch = 0;
    std::function<void(QPaintDevice&)> paint;
};

/// With `scale` pixels for each dot, or for each of the canvas's own. It is at least 1.
QImage imageOf(const Picture& picture, double scale);
QImage imageOf(Canvas& canvas, double scale);
/// As PNG, SVG or PDF, by the extension. A PNG has two pixels for each dot.
void savePicture(const Picture& picture, const Path& path);

/// Pops up the menu that copies or saves a canvas. `messages` says how saving went.
void showExportMenu(Canvas& canvas, QPoint globalPosition, MessageBar& messages);

} // namespace vitrine
