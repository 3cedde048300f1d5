#pragma once

#include "widgets/common/plot_content.h"

#include <string>

/// A table's rows as the points of a plot.
namespace vitrine {

struct RowPoint {
    double x = 0;
    double y = 0;
    double error = NAN;
    int line = 0;
    bool leftOut = false;
    int group = 0;
};

/// All of `count` rows, or an even selection of a few thousand.
std::vector<int> rowsToDraw(int count);
/// "Data", or "5,000 of 80,000 rows"
QString drawnRowsName(int count);

/// A series for each group, in colours from `firstColour`, and hollow points for the rows that are
/// left out. Rows with a gap are skipped.
std::vector<PlotSeries> seriesOf(const std::vector<RowPoint>& rows, const QStringList& groups,
                                 int firstColour = 0);

/// Whether the values spread over decades. Gaps do not count, and zeros do only if they must not.
bool suitsLogAxis(std::vector<double> values, bool mayBeZero);

/// "mass (kg)"
QString axisLabel(const std::string& name, const std::string& unit);

} // namespace vitrine
