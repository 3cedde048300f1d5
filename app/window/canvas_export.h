#pragma once

#include "widgets/common/canvas.h"
#include "widgets/common/message_bar.h"

namespace vitrine {

/// Pops up the menu that copies or saves a canvas. `messages` says how saving went.
void showExportMenu(Canvas& canvas, QPoint globalPosition, MessageBar& messages);

QImage imageOf(Canvas& canvas, double scale);

} // namespace vitrine
