#include "widgets/common/canvas.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace vitrine {

Canvas::Canvas(const QString& name)
{
    named(this, name);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Canvas::paintOn(QPaintDevice& device)
{
    paintAll(device);
}

void Canvas::paintEvent(QPaintEvent* /*event*/)
{
    paintAll(*this);
}

void Canvas::paintAll(QPaintDevice& device)
{
    QPainter painter(&device);
    painter.fillRect(rect(), theme().base);
    painter.setFont(font());
    painter.setPen(theme().text);
    paint(painter);
}

void Canvas::paintPlaceholder(QPainter& painter, const QString& text) const
{
    painter.setPen(theme().mutedText);
    painter.drawText(rect().adjusted(em(this), 0, -em(this), 0), Qt::AlignCenter | Qt::TextWordWrap,
                     text);
}

} // namespace vitrine
