#pragma once

#include "core/numeric/statistics.h"

#include <QStringList>

#include <cmath>

namespace vitrine {

struct PlotSeries {
    enum class Style {
        Line,
        Bold,
        Dashed,
        Faint,
        Points,
        Hollow,
        Ticks,
        Histogram,
        Band,
        FaintBand
    };
    static constexpr int grey = -1;

    QString name; ///< empty keeps it out of the legend
    std::vector<double> x;
    std::vector<double> y;
    int colour = 0;
    Style style = Style::Line;
    /// The half-width of a band, or of each point's error bar.
    std::vector<double> spread = {};
    /// For points that are rows of a table, where each is in its file.
    std::vector<int> lines = {};

    bool isScatter() const { return style == Style::Points || style == Style::Hollow; }
    bool isBand() const { return style == Style::Band || style == Style::FaintBand; }
};

struct PlotMark {
    double x = 0;
    QString label;
};

struct PlotContent {
    QString xLabel;
    QString yLabel;
    std::vector<PlotSeries> series = {};
    std::vector<PlotMark> marks = {};
    bool logX = false; ///< rows at x = 0 then stand to the left of a break in the axis
    bool logY = false;
    Qt::Alignment legend = Qt::AlignTop | Qt::AlignRight;
    QString placeholder = {}; ///< shown while there are no series
    /// As in a journal: ticked axes, no grid, and the legend above the data.
    bool formal = false;
    /// The y axis follows the series no further than this.
    Interval yLimits{-INFINITY, INFINITY};
    /// If x or y is a category, the labels of 0, 1, 2…
    QStringList xLevels = {};
    QStringList yLevels = {};
};

} // namespace vitrine
