#pragma once

#include "widgets/common/canvas.h"
#include "widgets/common/message_bar.h"

namespace vitrine {

/// Gives every canvas in `root` a menu that copies or saves it.
void offerExports(QWidget* root, MessageBar& messages);

QImage imageOf(Canvas& canvas, double scale);

} // namespace vitrine
