#include "widgets/common/plot.h"

#include "core/storage/csv.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <fmt/format.h>
#include <qcustomplot.h>
#include <span>

namespace vitrine {
namespace {

using Style = PlotSeries::Style;

constexpr std::size_t mostPoints = 10'000;
constexpr std::size_t outlineStretches = 500;

/// Ticks at 1, 2 and 5 times a power of ten, or at fewer where the range is wide.
class LogTicker : public QCPAxisTickerLog {
protected:
    QVector<double> createTickVector(double step, const QCPRange& range) override
    {
        const double ratio = range.upper / range.lower;
        if (range.lower <= 0 || ratio > 300) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        if (ratio < 6) {
            // NOLINTNEXTLINE(bugprone-parent-virtual-call): a narrow range takes linear ticks
            return QCPAxisTicker::createTickVector(step, range);
        }
        QVector<double> ticks;
        for (int power = qFloor(std::log10(range.lower)); power <= std::log10(range.upper);
             ++power) {
            for (const int digit : {1, 2, 5}) {
                ticks.append(digit * std::pow(10, power));
            }
        }
        return ticks;
    }
};

/// The lowest and the highest point of each stretch of a long line, which looks the same.
QVector<QCPGraphData> outlineOf(const PlotSeries& series, std::size_t stretch)
{
    QVector<QCPGraphData> points;
    for (std::size_t first = 0; first < series.y.size(); first += stretch) {
        const auto some =
            std::span(series.y).subspan(first, std::min(stretch, series.y.size() - first));
        const auto [lowest, highest] = std::ranges::minmax(some);
        points.append({series.x[first], lowest});
        if (some.size() > 1) {
            points.append({series.x[first + some.size() - 1], highest});
        }
    }
    return points;
}

void setUpAxis(QCPAxis& axis, const QString& label, bool logarithmic, int ticks)
{
    axis.setLabel(label);
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new LogTicker : new QCPAxisTicker));
    axis.ticker()->setTickCount(ticks);
}

} // namespace

Plot::Plot(const QString& name) : Canvas(name), m_plot(new QCustomPlot)
{
    setLayout(flush(row({m_plot})));
    // QCustomPlot keeps every mouse event to itself, the request for a context menu too.
    m_plot->setAttribute(Qt::WA_NoMousePropagation, false);
    m_plot->setLocale(QLocale::c());
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->setAutoAddPlottableToLegend(false);
    connect(m_plot, &QCustomPlot::mouseWheel, this, &Plot::stopFollowing);
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, [this] {
        m_following = true;
        redraw();
    });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        if (event->buttons().testFlag(Qt::LeftButton)) {
            stopFollowing();
        }
        showReadout(*event);
    });
    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        if (const auto [series, point] = pointNear(event->position());
            series >= 0 && event->button() == Qt::LeftButton) {
            emit pointClicked(series, point);
        }
    });
}

void Plot::setContent(PlotContent content)
{
    m_following =
        m_following || content.xLabel != m_content.xLabel || content.yLabel != m_content.yLabel;
    m_content = std::move(content);
    if (isVisible()) {
        redraw();
    }
}

void Plot::stopFollowing()
{
    if (std::exchange(m_following, false)) {
        // Long lines get all their points back, once QCustomPlot is done with this event.
        QMetaObject::invokeMethod(this, &Plot::redraw, Qt::QueuedConnection);
    }
}

void Plot::redraw()
{
    m_plot->clearPlottables();
    m_plot->clearItems();
    styleAxes();
    for (const auto& series : m_content.series) {
        addSeries(series);
    }
    m_plot->legend->setVisible(m_plot->legend->itemCount() > 1);
    addMarksAndPlaceholder();
    if (m_following) {
        fitAxes();
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Plot::styleAxes()
{
    const auto& colours = theme();
    auto small = font();
    small.setPointSizeF(0.9 * small.pointSizeF());
    setUpAxis(*m_plot->xAxis, m_content.xLabel, m_content.logX,
              std::clamp(width() / (6 * em(this)), 3, 8));
    setUpAxis(*m_plot->yAxis, m_content.yLabel, m_content.logY, 4);
    for (auto* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(colours.line);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabels(!m_content.series.empty());
        axis->setTickLabelColor(colours.mutedText);
        axis->setTickLabelFont(small);
        axis->setLabelColor(colours.text);
        axis->setLabelFont(small);
        axis->setLabelPadding(2);
        axis->setNumberFormat("g");
        axis->grid()->setVisible(!m_content.series.empty());
        axis->grid()->setPen(withAlpha(colours.line, 0.45));
        axis->grid()->setZeroLinePen(colours.line);
    }
    m_plot->setBackground(colours.base);
    m_plot->axisRect()->setMinimumMargins({0, em(this) / 2, em(this), 0});
    m_plot->axisRect()->insetLayout()->setInsetAlignment(0, m_content.legend);
    m_plot->axisRect()->insetLayout()->setMargins({4, 2, 2, 4});
    m_plot->legend->setBrush(withAlpha(colours.base, 0.75));
    m_plot->legend->setBorderPen(Qt::NoPen);
    m_plot->legend->setTextColor(colours.text);
    m_plot->legend->setFont(small);
    m_plot->legend->setIconSize(em(this), em(this) / 2);
    m_plot->legend->setRowSpacing(0);
    m_plot->legend->setMargins({4, 2, 4, 2});
}

void Plot::addSeries(const PlotSeries& series)
{
    const auto colour =
        series.colour == PlotSeries::grey ? theme().mutedText : theme().seriesColour(series.colour);
    const double unit = em(this) / (isPresenting() ? 11.0 : 15.0);
    auto* graph = m_plot->addGraph(m_plot->xAxis, series.style == Style::Histogram ? m_plot->yAxis2
                                                                                   : m_plot->yAxis);
    const bool thinned = m_following && series.style == Style::Line && series.y.size() > mostPoints;
    graph->data()->set(outlineOf(series, thinned ? series.y.size() / outlineStretches : 1));
    // Wide pens are slow on long, noisy curves.
    QPen pen(colour, series.x.size() <= 300 ? 1.6 * unit : isPresenting() ? 2 : 1);
    switch (series.style) {
    case Style::Line:
        if (series.x.size() == 1) {
            graph->setScatterStyle({QCPScatterStyle::ssDisc, 5 * unit});
        }
        break;
    case Style::Bold:
        pen.setWidthF(2.6 * unit);
        break;
    case Style::Dashed:
        pen.setStyle(Qt::DashLine);
        break;
    case Style::Faint:
        pen = QPen(withAlpha(colour, 0.4), 1);
        break;
    case Style::Points:
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDisc, withAlpha(colour, 0.7),
                                (series.x.size() > 60 ? 3.5 : 7) * unit});
        break;
    case Style::Ticks:
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDiamond, colour, colour, 6 * unit});
        break;
    case Style::Histogram:
        pen = QPen(Qt::NoPen);
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setBrush(withAlpha(colour, 0.2));
        m_plot->yAxis2->setRange(0, 3 * std::ranges::max(series.y));
        break;
    }
    graph->setPen(pen);
    if (!series.name.isEmpty()) {
        graph->setName(series.name);
        graph->addToLegend();
    }
}

void Plot::addMarksAndPlaceholder()
{
    for (const auto& mark : m_content.marks) {
        auto* line = new QCPItemStraightLine(m_plot);
        line->point1->setCoords(mark.x, 1);
        line->point2->setCoords(mark.x, 2);
        line->setPen(QPen(theme().mutedText, 1, Qt::DotLine));
    }
    if (m_content.series.empty()) {
        auto* text = new QCPItemText(m_plot);
        text->position->setType(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(0.5, 0.5);
        text->setText(m_content.placeholder);
        text->setFont(font());
        text->setColor(theme().mutedText);
    }
}

void Plot::fitAxes()
{
    for (auto* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setRange(axis->scaleType() == QCPAxis::stLogarithmic ? 0.1 : 0, 1);
        axis->rescale();
        axis->scaleRange(axis == m_plot->xAxis ? 1.03 : 1.1);
    }
}

std::pair<int, int> Plot::pointNear(QPointF position) const
{
    std::pair nearest(-1, -1);
    double least = std::pow(2 * em(this), 2);
    for (int s = 0; s < std::ssize(m_content.series); ++s) {
        const auto& series = m_content.series[s];
        for (int p = 0; series.style != Style::Histogram && p < std::ssize(series.x); ++p) {
            const auto offset = position - QPointF(m_plot->xAxis->coordToPixel(series.x[p]),
                                                   m_plot->yAxis->coordToPixel(series.y[p]));
            if (const double distance = QPointF::dotProduct(offset, offset); distance < least) {
                least = distance;
                nearest = {s, p};
            }
        }
    }
    return nearest;
}

void Plot::showReadout(const QMouseEvent& event)
{
    QStringList lines;
    if (const auto [s, p] = pointNear(event.position()); s >= 0) {
        const auto& series = m_content.series[s];
        lines = {series.name, m_content.xLabel + ": " + QString::number(series.x[p]),
                 m_content.yLabel + ": " + QString::number(series.y[p])};
    }
    for (const auto& mark : m_content.marks) {
        if (std::abs(m_plot->xAxis->coordToPixel(mark.x) - event.position().x()) < 4) {
            lines.append(mark.label);
        }
    }
    if (!m_following) {
        lines.append("Double-click to see everything");
    }
    QToolTip::showText(event.globalPosition().toPoint(), asTooltip(lines.join('\n').trimmed()),
                       this);
}

void Plot::paintOn(QPaintDevice& device)
{
    redraw();
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    m_plot->toPainter(&painter, width(), height());
}

std::string Plot::csv() const
{
    auto text = fmt::format("series,{},{}\n", csvCell(m_content.xLabel.toStdString()),
                            csvCell(m_content.yLabel.toStdString()));
    for (const auto& series : m_content.series) {
        const auto name = csvCell(series.name.toStdString());
        for (std::size_t p = 0; p < series.x.size(); ++p) {
            text += fmt::format("{},{},{}\n", name, series.x[p], series.y[p]);
        }
    }
    return text;
}

QSize Plot::minimumSizeHint() const
{
    return {11 * em(this), 8 * em(this)};
}

void Plot::changeEvent(QEvent* event)
{
    if (isVisible() &&
        (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)) {
        redraw();
    }
}

void Plot::showEvent(QShowEvent* /*event*/)
{
    redraw();
}

} // namespace vitrine
