#include "widgets/attention/pixel_picker.h"

#include "widgets/attention/heat_map.h"
#include "widgets/common/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace vitrine {

PixelPicker::PixelPicker() : ImageGrid("Attending pixel", {})
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

void PixelPicker::setImage(const QImage& image, GridSize grid)
{
    m_grid = grid;
    setImages({image}, {"Point here, or use the arrow keys"});
}

int PixelPicker::cell() const
{
    const auto size = images().front().size();
    return cellAt({qFloor(m_place.x() * size.width()), qFloor(m_place.y() * size.height())}, size,
                  m_grid);
}

QSizeF PixelPicker::cellSize() const
{
    const QSizeF size = images().front().size();
    return {std::ceil(size.width() / m_grid.width) / size.width(),
            std::ceil(size.height() / m_grid.height) / size.height()};
}

void PixelPicker::pick(QPointF place)
{
    if (QRectF(0, 0, 0.9999, 0.9999).contains(place)) {
        const int before = cell();
        m_place = place;
        if (cell() != before) {
            update();
            emit cellChanged();
        }
    }
}

void PixelPicker::paint(QPainter& painter)
{
    ImageGrid::paint(painter);
    if (!images().empty()) {
        const QRectF box = imageRect(0);
        const QSizeF size(box.width() * cellSize().width(), box.height() * cellSize().height());
        const auto [row, column] = std::div(cell(), m_grid.width);
        painter.setPen(QPen(theme().seriesColour(1), 2));
        painter.drawRect(
            QRectF(box.topLeft() + QPointF(column * size.width(), row * size.height()), size) &
            box);
    }
}

void PixelPicker::mouseMoveEvent(QMouseEvent* event)
{
    if (!images().empty()) {
        const QRectF box = imageRect(0);
        const auto offset = event->position() - box.topLeft();
        pick({offset.x() / box.width(), offset.y() / box.height()});
    }
}

void PixelPicker::keyPressEvent(QKeyEvent* event)
{
    const auto along = [&](int back, int forth) {
        return event->key() == back ? -1 : event->key() == forth ? 1 : 0;
    };
    const QPoint move(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
    if (images().empty() || move.isNull()) {
        event->ignore();
    } else {
        pick(m_place + QPointF(move.x() * cellSize().width(), move.y() * cellSize().height()));
    }
}

} // namespace vitrine
