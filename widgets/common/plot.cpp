#include "widgets/common/plot.h"

#include "core/storage/csv.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plot_drawing.h"

#include <fmt/format.h>
#include <qcustomplot.h>

namespace vitrine {
namespace {

Theme inkOnPaper()
{
    return {.window = Qt::white,
            .base = Qt::white,
            .button = Qt::white,
            .text = Qt::black,
            .mutedText = 0x555555,
            .line = 0xcccccc,
            .accent = Qt::black,
            .danger = Qt::black,
            .series = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x7a7a7a}};
}

QString valueText(double value, const QStringList& levels)
{
    return levels.isEmpty() ? QString::number(value) : levels.value(qRound(value));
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
        m_pressed.reset();
        m_following = true;
        redraw();
    });
    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        m_pressed =
            event->button() == Qt::LeftButton ? std::optional(event->position()) : std::nullopt;
    });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        constexpr int tremor = 4;
        if (m_pressed && (event->position() - *m_pressed).manhattanLength() > tremor) {
            m_pressed.reset();
            stopFollowing();
        }
        showReadout(*event);
    });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        if (const auto row = pointNear(event->position(), true);
            std::exchange(m_pressed, {}) && row) {
            emit rowClicked(row->series->lines[row->index]);
        }
    });
}

void Plot::setContent(PlotContent content)
{
    const auto axesOf = [](const PlotContent& c) {
        return std::tie(c.xLabel, c.yLabel, c.logX, c.logY);
    };
    m_following = m_following || axesOf(content) != axesOf(m_content);
    m_content = std::move(content);
    const auto broken = axisBreakOf(m_content);
    m_placeOfZero = broken ? std::optional(broken->zero) : std::nullopt;
    if (isVisible()) {
        redraw();
    }
}

void Plot::alignUnder(Plot& above)
{
    auto* upper = above.m_plot;
    auto* lower = m_plot;
    auto* margins = new QCPMarginGroup(upper);
    upper->axisRect()->setMarginGroup(QCP::msLeft, margins);
    lower->axisRect()->setMarginGroup(QCP::msLeft, margins);
    lower->axisRect()->setRangeDrag(Qt::Vertical);
    lower->axisRect()->setRangeZoom(Qt::Vertical);
    connect(lower, &QCustomPlot::beforeReplot, upper,
            [=] { lower->xAxis->setRange(upper->xAxis->range()); });
    // Either one's labels can widen the margin of both. A plot that is drawing ignores replot().
    for (const auto& [drawn, other] : {std::pair(upper, lower), {lower, upper}}) {
        connect(drawn, &QCustomPlot::afterReplot, other, [=, other = other] {
            if (upper->axisRect()->left() != lower->axisRect()->left() ||
                upper->xAxis->range() != lower->xAxis->range()) {
                other->replot();
            }
        });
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
    PlotLook look{theme(), font(), em(this) / (isPresenting() ? 11.0 : 15.0), size(),
                  m_content.formal};
    look.font.setPointSizeF((look.formal ? 1 : 0.9) * font().pointSizeF());
    PlotDrawing(*m_plot, m_content, look).draw(m_following);
    // An aligned plot may read these axes' ticks and labels first, and they must then agree.
    m_plot->plotLayout()->update(QCPLayoutElement::upPreparation);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

QPointF Plot::positionOf(double x, double y) const
{
    return {m_plot->xAxis->coordToPixel(x == 0 ? m_placeOfZero.value_or(0) : x),
            m_plot->yAxis->coordToPixel(y)};
}

std::optional<Plot::Point> Plot::pointNear(QPointF position, bool onlyRows) const
{
    std::optional<Point> nearest;
    double least = std::pow((onlyRows ? 0.6 : 2) * em(this), 2);
    for (const auto& series : m_content.series) {
        if (onlyRows ? series.lines.empty()
                     : series.style == PlotSeries::Style::Histogram || series.isBand()) {
            continue;
        }
        for (int p = 0; p < std::ssize(series.x); ++p) {
            const auto offset = position - positionOf(series.x[p], series.y[p]);
            if (const double distance = QPointF::dotProduct(offset, offset); distance < least) {
                least = distance;
                nearest = {&series, p};
            }
        }
    }
    return nearest;
}

void Plot::showReadout(const QMouseEvent& event)
{
    QStringList lines;
    const auto row = pointNear(event.position(), true);
    if (const auto point = row ? row : pointNear(event.position(), false)) {
        const auto& [series, p] = *point;
        lines = {row ? QString("Line %1 of the file").arg(series->lines[p]) : series->name,
                 m_content.xLabel + ": " + valueText(series->x[p], m_content.xLevels),
                 m_content.yLabel + ": " + valueText(series->y[p], m_content.yLevels)};
    }
    if (row) {
        lines.append(row->series->style == PlotSeries::Style::Hollow ? "Click to put it back"
                                                                     : "Click to leave it out");
    }
    m_plot->setCursor(row ? Qt::PointingHandCursor : Qt::ArrowCursor);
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

void Plot::paintFigure(QPaintDevice& device, QSize size, int dotsPerInch, const QString& xLabel,
                       const QString& yLabel) const
{
    const double point = dotsPerInch / 72.0;
    PlotLook look{inkOnPaper(), font(), 0.6 * point, size, true};
    look.font.setPixelSize(qRound(8 * point));
    QCustomPlot figure;
    figure.setAutoAddPlottableToLegend(false);
    PlotDrawing(figure, m_content, look).draw(true);
    figure.xAxis->setLabel(xLabel);
    figure.yAxis->setLabel(yLabel);
    if (!m_following) {
        figure.xAxis->setRange(m_plot->xAxis->range());
        figure.yAxis->setRange(m_plot->yAxis->range());
    }
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    figure.toPainter(&painter, size.width(), size.height());
}

std::string Plot::csv() const
{
    const bool spreads = std::ranges::any_of(
        m_content.series, [](const PlotSeries& series) { return !series.spread.empty(); });
    auto text = fmt::format("series,{},{}{}\n", csvCell(m_content.xLabel.toStdString()),
                            csvCell(m_content.yLabel.toStdString()), spreads ? ",±" : "");
    for (const auto& series : m_content.series) {
        const auto name = csvCell(series.name.toStdString());
        for (std::size_t p = 0; p < series.x.size(); ++p) {
            text +=
                fmt::format("{},{},{}{}{}\n", name, series.x[p], series.y[p], spreads ? "," : "",
                            series.spread.empty() ? "" : fmt::to_string(series.spread[p]));
        }
    }
    return text;
}

QSize Plot::minimumSizeHint() const
{
    return {11 * em(this), (m_content.formal ? 6 : 8) * em(this)};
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

void Plot::resizeEvent(QResizeEvent* /*event*/)
{
    if (isVisible() && m_content.formal) {
        redraw();
    }
}

} // namespace vitrine
