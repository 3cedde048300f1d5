#include "widgets/images/confusion_matrix.h"

#include "core/storage/csv.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace vitrine {

ConfusionMatrix::ConfusionMatrix() : Canvas("Confusion matrix")
{
    setFocusPolicy(Qt::StrongFocus);
    setToolTip("Click a cell, or move with the arrow keys, to see what is behind it.");
}

void ConfusionMatrix::setCounts(Matrix counts, QStringList classes)
{
    m_counts = std::move(counts);
    m_classes = std::move(classes);
    double most = -1;
    for (int r = 0; r < m_counts.rows && !m_chosenByUser; ++r) {
        for (int c = 0; c < m_counts.columns; ++c) {
            if (r != c && m_counts(r, c) > most) {
                most = m_counts(r, c);
                m_selected = {c, r};
            }
        }
    }
    select(m_selected);
}

void ConfusionMatrix::select(QPoint cell)
{
    m_selected = {std::clamp(cell.x(), 0, m_counts.rows - 1),
                  std::clamp(cell.y(), 0, m_counts.rows - 1)};
    update();
    emit cellSelected(m_selected.y(), m_selected.x());
}

QRectF ConfusionMatrix::gridRect() const
{
    const int unit = em(this);
    int widest = 0;
    for (const auto& name : m_classes) {
        widest = std::max(widest, fontMetrics().horizontalAdvance(name));
    }
    const int label = std::min(widest, 5 * unit) + 2 * unit;
    const auto room = QRectF(rect()).adjusted(label, unit / 2.0, -unit / 2.0, -label);
    const double height = std::min(room.height(), room.width());
    const QSizeF size(std::min(room.width(), 1.5 * height), height);
    return {room.center() - QPointF(size.width(), size.height()) / 2, size};
}

QRectF ConfusionMatrix::cellRect(int actual, int predicted) const
{
    const auto grid = gridRect();
    const auto cell = grid.size() / m_counts.rows;
    return {grid.topLeft() + QPointF(predicted * cell.width(), actual * cell.height()), cell};
}

void ConfusionMatrix::paint(QPainter& painter)
{
    if (m_counts.rows == 0) {
        paintPlaceholder(painter, "Scoring the test set…");
        return;
    }
    const double most = std::max(1.0, std::ranges::max(m_counts.values));
    const auto first = cellRect(0, 0);
    auto small = font();
    small.setPointSizeF(0.85 * small.pointSizeF());
    painter.setFont(small);
    const bool roomy =
        first.width() > painter.fontMetrics().horizontalAdvance(QString::number(most)) &&
        first.height() > 0.8 * em(this);
    for (int r = 0; r < m_counts.rows; ++r) {
        for (int c = 0; c < m_counts.columns; ++c) {
            const auto box = first.translated(c * first.width(), r * first.height());
            const double depth = std::sqrt(m_counts(r, c) / most);
            painter.fillRect(box.adjusted(0, 0, -1, -1),
                             withAlpha(r == c ? theme().accent : theme().danger, 0.03 + depth));
            if (roomy && m_counts(r, c) > 0) {
                painter.setPen(depth > 0.6 ? theme().base : theme().text);
                painter.drawText(box, Qt::AlignCenter, QString::number(m_counts(r, c)));
            }
        }
    }
    painter.setPen(QPen(theme().text, 2));
    painter.drawRect(cellRect(m_selected.y(), m_selected.x()));
    painter.setFont(font());
    paintLabels(painter, gridRect());
}

void ConfusionMatrix::paintLabels(QPainter& painter, QRectF grid) const
{
    const int unit = em(this);
    const auto cell = grid.size() / m_counts.rows;
    const int every = static_cast<int>(std::ceil(0.85 * unit / std::max(1.0, cell.height())));
    const auto leftOf = [&](QPointF anchor, double angle, const QString& text) {
        painter.save();
        painter.translate(anchor);
        painter.rotate(angle);
        painter.drawText(QRectF(-6 * unit, -unit, 5.7 * unit, 2 * unit),
                         Qt::AlignRight | Qt::AlignVCenter, text);
        painter.restore();
    };
    int widest = 0;
    for (int k = 0; k < m_counts.rows; k += every) {
        const auto name = fontMetrics().elidedText(m_classes.value(k), Qt::ElideRight, 5 * unit);
        const int length = fontMetrics().horizontalAdvance(name);
        widest = std::max(widest, length);
        leftOf({grid.left(), grid.top() + (k + 0.5) * cell.height()}, 0, name);
        const QPointF below(grid.left() + (k + 0.5) * cell.width(), grid.bottom());
        if (name.size() > 2) {
            leftOf(below, -90, name);
        } else {
            leftOf(below + QPointF(length / 2.0 + 0.3 * unit, 0.7 * unit), 0, name);
        }
    }
    painter.setPen(theme().mutedText);
    const double away = widest + 0.7 * unit;
    painter.drawText(QRectF(grid.left(), grid.bottom() + away, grid.width(), unit), Qt::AlignCenter,
                     "Read as");
    painter.translate(grid.left() - away - unit, grid.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, grid.height(), unit), Qt::AlignCenter, "True class");
}

void ConfusionMatrix::mousePressEvent(QMouseEvent* event)
{
    if (const auto grid = gridRect(); event->button() == Qt::LeftButton && m_counts.rows > 0 &&
                                      grid.contains(event->position())) {
        const auto inside = (event->position() - grid.topLeft()) * m_counts.rows;
        m_chosenByUser = true;
        select({static_cast<int>(inside.x() / grid.width()),
                static_cast<int>(inside.y() / grid.height())});
    }
}

void ConfusionMatrix::keyPressEvent(QKeyEvent* event)
{
    const auto along = [&](int less, int more) {
        return event->key() == more ? 1 : event->key() == less ? -1 : 0;
    };
    const QPoint move(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
    if (move.isNull() || m_counts.rows == 0) {
        Canvas::keyPressEvent(event);
        return;
    }
    m_chosenByUser = true;
    select(m_selected + move);
}

std::string ConfusionMatrix::csv() const
{
    std::string text = "true,predicted,count\n";
    for (int r = 0; r < m_counts.rows; ++r) {
        for (int c = 0; c < m_counts.columns; ++c) {
            text += csvCell(m_classes[r].toStdString()) + ',' +
                    csvCell(m_classes[c].toStdString()) + ',' +
                    std::to_string(std::lround(m_counts(r, c))) + '\n';
        }
    }
    return text;
}

} // namespace vitrine
