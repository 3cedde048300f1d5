#include "widgets/common/plot_drawing.h"

#include "core/base/indices.h"

#include <qcustomplot.h>
#include <span>

namespace vitrine {
namespace {

using Style = PlotSeries::Style;
using Points = QVector<QCPGraphData>;

constexpr std::size_t mostPoints = 10'000;
constexpr std::size_t outlineStretches = 500;

class BandGraph : public QCPGraph {
public:
    using QCPGraph::QCPGraph;

protected:
    void drawLegendIcon(QCPPainter* painter, const QRectF& rect) const override
    {
        painter->fillRect(rect.adjusted(0, rect.height() / 6, 0, -rect.height() / 6), brush());
    }
};

/// The lowest and the highest point of each stretch of a long line, which looks the same.
Points outlineOf(const PlotSeries& series)
{
    const auto stretch = series.y.size() / outlineStretches;
    Points points;
    for (std::size_t first = 0; first < series.y.size(); first += stretch) {
        const auto some =
            std::span(series.y).subspan(first, std::min(stretch, series.y.size() - first));
        const auto [lowest, highest] = std::ranges::minmax(some);
        points.append({series.x[first], lowest});
        points.append({series.x[first + some.size() - 1], highest});
    }
    return points;
}

/// A line `side` spreads above the series. At a break, its value at 0 is a dash of its own.
Points curveOf(const PlotSeries& series, int side, const PlotContent& content,
               const std::optional<AxisBreak>& broken)
{
    // Lines that run far off the plot are slow to draw, or are not drawn at all.
    const auto [low, high] = content.yLimits;
    const Interval drawable = content.logY && low > 0
                                  ? Interval{low / 1e3, high * 1e3}
                                  : Interval{low - 10 * (high - low), high + 10 * (high - low)};
    Points points;
    for (std::size_t p = 0; p < series.x.size(); ++p) {
        double y = series.y[p] + (side != 0 ? side * series.spread[p] : 0);
        y = std::isinf(y) ? NAN : std::clamp(y, drawable.low, drawable.high);
        if (broken && series.x[p] == 0) {
            const double half = std::sqrt(broken->step);
            points.append({{broken->zero / half, y}, {broken->zero * half, y}, {broken->gap, NAN}});
        } else {
            points.append({series.x[p], y});
        }
    }
    return points;
}

bool hasPlace(const PlotContent& content, double x, double y)
{
    return !(content.logX && x < 0) && !(content.logY && y <= 0);
}

} // namespace

PlotDrawing::PlotDrawing(QCustomPlot& plot, const PlotContent& content, PlotLook look)
    : m_plot(plot), m_content(content), m_look(std::move(look)), m_break(axisBreakOf(content))
{
}

void PlotDrawing::draw(bool whole)
{
    m_plot.clearPlottables();
    m_plot.clearItems();
    styleAxes();
    std::vector<QCPGraph*> graphs(m_content.series.size());
    // Bands lie under all else, and rows over it.
    auto order = allIndices(static_cast<int>(graphs.size()));
    std::ranges::stable_sort(order, {}, [&](int s) {
        const auto& series = m_content.series[s];
        return series.isBand() ? 0 : series.lines.empty() ? 1 : series.x.size() > 300 ? 0 : 2;
    });
    for (const int s : order) {
        const auto& series = m_content.series[s];
        graphs[s] = series.isBand()      ? addBand(series)
                    : series.isScatter() ? addPoints(series)
                                         : addLine(series, whole);
        graphs[s]->setName(series.name);
    }
    for (auto* graph : graphs) {
        if (!graph->name().isEmpty()) {
            graph->addToLegend();
        }
    }
    placeLegend();
    addMarks();
    addAxisBreak();
    addRemark();
    if (whole) {
        fitAxes();
    }
}

QColor PlotDrawing::colourOf(const PlotSeries& series) const
{
    return series.colour == PlotSeries::grey ? m_look.colours.mutedText
                                             : m_look.colours.seriesColour(series.colour);
}

void PlotDrawing::styleAxes()
{
    const auto& colours = m_look.colours;
    const bool formal = m_look.formal;
    const bool filled = !m_content.series.empty();
    const int line = QFontMetrics(m_look.font).height();
    m_plot.xAxis->setLabel(m_content.xLabel);
    m_plot.yAxis->setLabel(m_content.yLabel);
    setTicks(*m_plot.xAxis, m_content.logX, std::clamp(m_look.size.width() / (6 * line), 3, 8),
             m_content.xLevels, m_break);
    setTicks(*m_plot.yAxis, m_content.logY, m_look.size.height() > 12 * line ? 5 : 3,
             m_content.yLevels);
    const QPen rule(formal ? colours.text : colours.line, formal ? m_look.unit : 1);
    for (auto* axis : {m_plot.xAxis, m_plot.yAxis}) {
        axis->setBasePen(rule);
        axis->setTickPen(formal && filled ? rule : Qt::NoPen);
        axis->setSubTickPen(QPen(colours.text, 0.7 * m_look.unit));
        axis->setSubTicks(formal && filled);
        axis->setTickLength(0, formal ? pixels(4.5) : 0);
        axis->setSubTickLength(0, formal ? pixels(2.5) : 0);
        axis->setTickLabels(filled);
        axis->setTickLabelColor(formal ? colours.text : colours.mutedText);
        axis->setTickLabelFont(m_look.font);
        axis->setTickLabelPadding(pixels(3));
        axis->setLabelColor(colours.text);
        axis->setLabelFont(m_look.font);
        axis->setLabelPadding(pixels(3));
        axis->setPadding(pixels(4));
        axis->grid()->setVisible(filled && !formal);
        axis->grid()->setPen(withAlpha(colours.line, 0.45));
        axis->grid()->setZeroLinePen(colours.line);
    }
    m_plot.setBackground(colours.base);
    m_plot.axisRect()->setMinimumMargins({0, line / 2, line, 0});
}

QCPGraph* PlotDrawing::addLine(const PlotSeries& series, bool whole)
{
    const auto colour = colourOf(series);
    const double unit = m_look.unit;
    auto* graph = m_plot.addGraph(m_plot.xAxis,
                                  series.style == Style::Histogram ? m_plot.yAxis2 : m_plot.yAxis);
    const bool thinned = whole && series.style == Style::Line && series.y.size() > mostPoints;
    graph->data()->set(thinned ? outlineOf(series) : curveOf(series, 0, m_content, m_break));
    // Wide pens are slow on long, noisy curves.
    QPen pen(colour, series.x.size() <= 500 ? 1.6 * unit : std::max(1.0, std::floor(unit + 0.3)));
    if (series.style == Style::Bold) {
        pen.setWidthF((m_look.formal ? 2.1 : 2.6) * unit);
    } else if (series.style == Style::Dashed) {
        pen.setStyle(Qt::DashLine);
    } else if (series.style == Style::Faint) {
        pen = QPen(withAlpha(colour, m_look.formal ? 0.7 : 0.4), std::max(1.0, std::floor(unit)));
    } else if (series.style == Style::Ticks) {
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssDiamond, colour, colour, 6 * unit});
    } else if (series.style == Style::Histogram) {
        pen = QPen(Qt::NoPen);
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setBrush(withAlpha(colour, 0.2));
        m_plot.yAxis2->setRange(0, 3 * std::ranges::max(series.y));
    } else if (series.x.size() == 1) {
        graph->setScatterStyle({QCPScatterStyle::ssDisc, 5 * unit});
    }
    graph->setPen(pen);
    return graph;
}

QCPGraph* PlotDrawing::addPoints(const PlotSeries& series)
{
    auto order = allIndices(static_cast<int>(series.x.size()));
    std::erase_if(order, [&](int p) { return !hasPlace(m_content, series.x[p], series.y[p]); });
    std::ranges::sort(order, {}, [&](int p) { return series.x[p]; });
    Points points;
    QVector<double> errors;
    for (const int p : order) {
        points.append({m_break && series.x[p] == 0 ? m_break->zero : series.x[p], series.y[p]});
        if (!series.spread.empty()) {
            errors.append(series.spread[p]);
        }
    }
    const auto colour = colourOf(series);
    const double unit = m_look.unit;
    auto* bars = new QCPErrorBars(m_plot.xAxis, m_plot.yAxis);
    auto* graph = m_plot.addGraph();
    graph->data()->set(points, true);
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setPen(colour);
    const auto& base = m_look.colours.base;
    if (series.style == Style::Hollow) {
        graph->setScatterStyle(
            {QCPScatterStyle::ssCircle, QPen(colour, 1.1 * unit), base, 6 * unit});
    } else if (m_look.formal && points.size() <= 100) {
        graph->setScatterStyle(
            {QCPScatterStyle::ssCircle, QPen(base, 0.6 * unit), colour, 6.5 * unit});
    } else {
        graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::transparent),
                                withAlpha(colour, points.size() > 300 ? 0.5 : 0.7),
                                (points.size() > 300  ? 4.2
                                 : points.size() > 60 ? 5.5
                                                      : 7.5) *
                                    unit});
    }
    bars->setDataPlottable(graph);
    bars->setData(errors);
    bars->setPen(QPen(withAlpha(colour, 0.8), 0.9 * unit));
    bars->setWhiskerWidth(points.size() > 100 ? 0 : 5 * unit);
    bars->setSymbolGap(0);
    bars->setVisible(!errors.isEmpty());
    return graph;
}

QCPGraph* PlotDrawing::addBand(const PlotSeries& series)
{
    auto* lower = m_plot.addGraph();
    auto* upper = new BandGraph(m_plot.xAxis, m_plot.yAxis);
    for (const auto& [graph, side] : {std::pair<QCPGraph*, int>(lower, -1), {upper, 1}}) {
        graph->data()->set(curveOf(series, side, m_content, m_break));
        graph->setPen(Qt::NoPen);
        graph->setName({});
    }
    upper->setBrush(withAlpha(colourOf(series), series.style == Style::Band ? 0.26 : 0.11));
    upper->setChannelFillGraph(lower);
    return upper;
}

void PlotDrawing::placeLegend()
{
    auto* legend = m_plot.legend;
    auto* inset = m_plot.axisRect()->insetLayout();
    const QFontMetrics metrics(m_look.font);
    const int line = metrics.height();
    legend->setVisible(legend->itemCount() > 1);
    legend->setBrush(withAlpha(m_look.colours.base, m_look.formal ? 0 : 0.75));
    legend->setBorderPen(Qt::NoPen);
    legend->setTextColor(m_look.colours.text);
    legend->setFont(m_look.font);
    legend->setIconSize(line, line);
    legend->setIconTextPadding(line / 3);
    legend->setRowSpacing(0);
    legend->setColumnSpacing(line);
    legend->setMargins({4, 2, 4, 2});
    if (!m_look.formal || !legend->visible()) {
        legend->setWrap(0);
        legend->setFillOrder(QCPLegend::foRowsFirst);
        inset->setInsetAlignment(0, m_content.legend);
        inset->setMargins({4, 2, 2, 4});
        return;
    }
    // Above the axes, in as few rows as fit, filled a column at a time.
    const int room = m_look.size.width() - 2 * line;
    for (int i = 0; i < m_plot.graphCount(); ++i) {
        auto* graph = m_plot.graph(i);
        graph->setName(metrics.elidedText(graph->name(), Qt::ElideRight, room - 2 * line));
    }
    auto& layout = static_cast<QCPLayoutElement&>(*legend);
    for (int rows = 1; rows <= legend->itemCount(); ++rows) {
        legend->setWrap(rows);
        legend->setFillOrder(QCPLegend::foRowsFirst);
        legend->simplify();
        if (layout.minimumOuterSizeHint().width() <= room) {
            break;
        }
    }
    const int height = layout.minimumOuterSizeHint().height() + line / 2;
    m_plot.axisRect()->setMinimumMargins({0, height + line / 4, line, 0});
    inset->setInsetAlignment(0, Qt::AlignTop | Qt::AlignRight);
    inset->setAutoMargins(QCP::msNone);
    inset->setMargins({-m_look.size.width(), -height, 0, 0});
}

void PlotDrawing::addMarks()
{
    for (const auto& mark : m_content.marks) {
        auto* line = new QCPItemStraightLine(&m_plot);
        line->point1->setCoords(mark.x, 1);
        line->point2->setCoords(mark.x, 2);
        line->setPen(QPen(m_look.colours.mutedText, std::floor(m_look.unit + 0.3), Qt::DotLine));
    }
}

void PlotDrawing::addAxisBreak()
{
    if (!m_break) {
        return;
    }
    auto* anchor = new QCPItemTracer(&m_plot);
    anchor->setStyle(QCPItemTracer::tsNone);
    anchor->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    anchor->position->setCoords(m_break->gap, 1);
    // A gap in the axis, between two slashes.
    const auto slash = [&](double offset, const QPen& pen) {
        auto* line = new QCPItemLine(&m_plot);
        for (const auto& [end, side] : {std::pair(line->start, -1), {line->end, 1}}) {
            end->setParentAnchor(anchor->position);
            end->setCoords((offset + 1.5 * side) * m_look.unit, -4 * side * m_look.unit);
        }
        line->setPen(pen);
        line->setClipToAxisRect(false);
        line->setLayer("legend");
    };
    slash(0, QPen(m_look.colours.base, 4 * m_look.unit));
    slash(-2, QPen(m_look.colours.text, m_look.unit));
    slash(2, QPen(m_look.colours.text, m_look.unit));
}

void PlotDrawing::addRemark()
{
    int unplaced = 0;
    for (const auto& series : m_content.series) {
        for (std::size_t p = 0; p < series.lines.size(); ++p) {
            unplaced += hasPlace(m_content, series.x[p], series.y[p]) ? 0 : 1;
        }
    }
    const bool empty = m_content.series.empty();
    if (empty || unplaced > 0) {
        auto* text = new QCPItemText(&m_plot);
        text->position->setType(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(0.5, empty ? 0.5 : 1);
        text->setPositionAlignment(empty ? Qt::AlignCenter : Qt::AlignHCenter | Qt::AlignBottom);
        text->setText(empty ? m_content.placeholder
                            : QString("Not shown on a log axis: %1 of the rows").arg(unplaced));
        text->setFont(m_look.font);
        text->setColor(m_look.colours.mutedText);
    }
}

void PlotDrawing::fitAxes()
{
    // However low the plot is, a marker at the top or the bottom is drawn whole.
    const int line = QFontMetrics(m_look.font).height();
    const double headroom = 1.0 * line / std::max(2 * line, m_look.size.height() - 5 * line);
    for (auto* axis : {m_plot.xAxis, m_plot.yAxis}) {
        const bool isX = axis == m_plot.xAxis;
        axis->setRange(axis->scaleType() == QCPAxis::stLogarithmic ? 0.1 : 0, 1);
        axis->rescale(true);
        if (const auto [low, high] = m_content.yLimits; !isX) {
            axis->setRange(std::max(low, axis->range().lower), std::min(high, axis->range().upper));
        }
        const auto range = axis->range();
        axis->scaleRange(!isX            ? 1 + std::max(0.1, m_look.formal ? headroom : 0)
                         : m_look.formal ? 1.06
                                         : 1.03,
                         axis->scaleType() == QCPAxis::stLogarithmic
                             ? std::sqrt(range.lower) * std::sqrt(range.upper)
                             : range.center());
        if (const auto levels = (isX ? m_content.xLevels : m_content.yLevels).size(); levels > 0) {
            axis->setRange(-0.5, static_cast<double>(levels) - 0.5);
        }
    }
}

} // namespace vitrine
