#pragma once

#include "widgets/common/canvas.h"
#include "widgets/common/plot_content.h"

#include <optional>

class QCustomPlot;

namespace vitrine {

/// A themed plot with a readout under the pointer. It follows its data until the user zooms or
/// drags, and again after a double click.
class Plot : public Canvas {
    Q_OBJECT
public:
    explicit Plot(const QString& name);

    void setContent(PlotContent content);
    const PlotContent& content() const { return m_content; }
    /// Shares the x axis of the plot above it, to the pixel, wherever that one is zoomed to.
    void alignUnder(Plot& above);
    bool isFollowing() const { return m_following; }
    /// Where a point is drawn, in the widget's pixels.
    QPointF positionOf(double x, double y) const;

    void paintOn(QPaintDevice& device) override;
    /// Lays the plot out afresh for print: black on white, with 8 pt text. `size` is in dots.
    void paintFigure(QPaintDevice& device, QSize size, int dotsPerInch, const QString& xLabel,
                     const QString& yLabel) const;
    bool hasTable() const override { return true; }
    std::string csv() const override;

    QSize minimumSizeHint() const override;

signals:
    /// A point that has one of PlotSeries::lines.
    void rowClicked(int line);

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Point {
        const PlotSeries* series = nullptr;
        int index = 0;
    };

    void stopFollowing();
    void redraw();
    std::optional<Point> pointNear(QPointF position, bool onlyRows) const;
    void showReadout(const QMouseEvent& event);

    QCustomPlot* m_plot;
    PlotContent m_content;
    std::optional<double> m_placeOfZero; ///< on a broken log axis
    std::optional<QPointF> m_pressed;    ///< until the pointer has moved away
    bool m_following = true;
};

} // namespace vitrine
