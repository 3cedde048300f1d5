#include "widgets/common/bar_chart.h"

#include "core/storage/csv.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QPainter>

#include <span>

namespace vitrine {

BarChart::BarChart(const QString& name, QString placeholder)
    : Canvas(name), m_placeholder(std::move(placeholder))
{
}

void BarChart::setBars(std::vector<Bar> bars)
{
    m_bars = std::move(bars);
    update();
}

void BarChart::paint(QPainter& painter)
{
    if (m_bars.empty()) {
        paintPlaceholder(painter, m_placeholder);
        return;
    }
    const int unit = em(this);
    const int count = std::clamp((height() - unit / 2) / unit, 1, static_cast<int>(m_bars.size()));
    const double pitch = std::min(1.8 * unit, (height() - unit / 2.0) / count);
    int labelWidth = 0;
    int valueWidth = 0;
    for (const auto& bar : std::span(m_bars).first(count)) {
        labelWidth = std::max(labelWidth, fontMetrics().horizontalAdvance(bar.label) + 1);
        valueWidth = std::max(valueWidth, fontMetrics().horizontalAdvance(bar.value));
    }
    labelWidth = std::min(labelWidth, width() * 2 / 5);
    QRectF line(unit / 2.0, (height() - count * pitch) / 2, width() - unit, pitch);
    for (const auto& bar : std::span(m_bars).first(count)) {
        painter.drawText(line, Qt::AlignVCenter,
                         fontMetrics().elidedText(bar.label, Qt::ElideRight, labelWidth));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, bar.value);
        auto track = line.adjusted(labelWidth + unit / 2.0, 0.2 * pitch, -valueWidth - unit / 2.0,
                                   -0.2 * pitch);
        painter.fillRect(track, theme().window);
        track.setWidth(track.width() * std::clamp(bar.length, 0.0, 1.0));
        painter.fillRect(track, theme().accent);
        line.translate(0, pitch);
    }
}

std::string BarChart::csv() const
{
    std::string text = "name,value\n";
    for (const auto& bar : m_bars) {
        text += csvCell(bar.label.toStdString()) + ',' + csvCell(bar.value.toStdString()) + '\n';
    }
    return text;
}

QSize BarChart::minimumSizeHint() const
{
    return QSize(8, 4) * em(this);
}

} // namespace vitrine
