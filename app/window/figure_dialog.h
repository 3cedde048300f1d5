#pragma once

#include "widgets/common/message_bar.h"
#include "widgets/common/plot.h"

namespace vitrine {

/// Asks for a size in centimetres and the axes' titles beside a preview, then for a file, and saves
/// the plot there.
void askToSaveFigure(Plot& plot, MessageBar& messages);

} // namespace vitrine
