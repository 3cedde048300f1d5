#pragma once

#include "widgets/common/canvas.h"

class QCustomPlot;

namespace vitrine {

struct PlotSeries {
    enum class Style { Line, Bold, Dashed, Faint, Points, Ticks, Histogram };
    static constexpr int grey = -1;

    QString name; ///< empty keeps it out of the legend
    std::vector<double> x;
    std::vector<double> y;
    int colour = 0;
    Style style = Style::Line;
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
    bool logX = false;
    bool logY = false;
    Qt::Alignment legend = Qt::AlignTop | Qt::AlignRight;
    QString placeholder = {}; ///< shown while there are no series
};

/// A themed plot with a readout under the pointer. It follows its data until the user zooms or
/// drags, and again after a double click.
class Plot : public Canvas {
    Q_OBJECT
public:
    explicit Plot(const QString& name);

    void setContent(PlotContent content);
    const PlotContent& content() const { return m_content; }
    bool isFollowing() const { return m_following; }

    void paintOn(QPaintDevice& device) override;
    bool hasTable() const override { return true; }
    std::string csv() const override;

    QSize minimumSizeHint() const override;

signals:
    void pointClicked(int series, int point);

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void stopFollowing();
    void redraw();
    void styleAxes();
    void addSeries(const PlotSeries& series);
    void addMarksAndPlaceholder();
    void fitAxes();
    /// The series and the point in it, or -1 twice.
    std::pair<int, int> pointNear(QPointF position) const;
    void showReadout(const QMouseEvent& event);

    QCustomPlot* m_plot;
    PlotContent m_content;
    bool m_following = true;
};

} // namespace vitrine
