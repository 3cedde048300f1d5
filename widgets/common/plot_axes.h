#pragma once

#include "widgets/common/plot_content.h"

#include <optional>

class QCPAxis;

namespace vitrine {

/// Where a log axis shows x = 0.
struct AxisBreak {
    double zero = 0; ///< the place that stands for 0
    double gap = 0;  ///< where the axis is broken
    double step = 1; ///< the ratio of the two
};

/// Nothing unless the x axis is logarithmic and some row is at 0.
std::optional<AxisBreak> axisBreakOf(const PlotContent& content);

/// Gives an axis its scale, and about `count` ticks, or one for each of `levels`.
void setTicks(QCPAxis& axis, bool logarithmic, int count, const QStringList& levels,
              const std::optional<AxisBreak>& broken = {});

} // namespace vitrine
