#pragma once

#include "widgets/common/plot_axes.h"
#include "widgets/common/theme.h"

#include <QFont>

class QCPGraph;
class QCustomPlot;

namespace vitrine {

/// What a plot looks like on the screen or on paper.
struct PlotLook {
    Theme colours;
    QFont font;
    double unit = 1; ///< the width of a thin line, in pixels
    QSize size;
    bool formal = false; ///< see PlotContent::formal
};

/// Puts a plot's content on a QCustomPlot, in place of what it had.
class PlotDrawing {
public:
    PlotDrawing(QCustomPlot& plot, const PlotContent& content, PlotLook look);

    /// With `whole`, fits the axes to the content, and draws long lines by their outline.
    void draw(bool whole);

private:
    int pixels(double units) const { return qRound(units * m_look.unit); }
    QColor colourOf(const PlotSeries& series) const;

    void styleAxes();
    QCPGraph* addLine(const PlotSeries& series, bool whole);
    QCPGraph* addPoints(const PlotSeries& series);
    QCPGraph* addBand(const PlotSeries& series);
    void placeLegend();
    void addMarks();
    void addAxisBreak();
    void addRemark();
    void fitAxes();

    QCustomPlot& m_plot;
    const PlotContent& m_content;
    PlotLook m_look;
    std::optional<AxisBreak> m_break;
};

} // namespace vitrine
