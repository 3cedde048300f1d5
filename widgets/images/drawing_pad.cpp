#include "widgets/images/drawing_pad.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {
namespace {

/// As shares of the image's side, after MNIST.
constexpr double inkSize = 20.0 / 28;
constexpr double penWidth = 2.4 / 28;

QPointF centreOfMass(const QImage& image)
{
    QPointF moment;
    double mass = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const double ink = qRed(image.pixel(x, y));
            moment += ink * QPointF((x + 0.5) / image.width(), (y + 0.5) / image.height());
            mass += ink;
        }
    }
    return mass > 0 ? moment / mass : QPointF(0.5, 0.5);
}

} // namespace

DrawingPad::DrawingPad() : Canvas("Drawing pad")
{
    setCursor(Qt::CrossCursor);
}

void DrawingPad::clear()
{
    m_strokes.clear();
    update();
    emit drawingChanged();
}

QRectF DrawingPad::padRect() const
{
    const double side = std::min(width(), height()) - 8;
    return {(width() - side) / 2, (height() - side) / 2, side, side};
}

void DrawingPad::paintStrokes(QPainter& painter, double width) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    for (const auto& stroke : m_strokes) {
        painter.drawPolyline(stroke);
    }
}

Images DrawingPad::drawing(ImageShape shape) const
{
    if (m_strokes.empty()) {
        return {shape, {}, {}};
    }
    QPolygonF all;
    for (const auto& stroke : m_strokes) {
        all += stroke;
    }
    const auto bounds = all.boundingRect();
    const double scale = (inkSize - penWidth) / std::max({bounds.width(), bounds.height(), 0.05});
    const auto render = [&](QPointF centre) {
        QImage image(shape.width, shape.height, QImage::Format_RGB32);
        image.fill(Qt::black);
        QPainter painter(&image);
        painter.scale(shape.width, shape.height);
        painter.translate(centre);
        painter.scale(scale, scale);
        painter.translate(-bounds.center());
        paintStrokes(painter, penWidth / scale);
        return image;
    };
    const auto image = render(QPointF(1, 1) - centreOfMass(render({0.5, 0.5})));
    Images drawn{shape, std::vector<std::uint8_t>(shape.size()), {0}};
    for (int i = 0; i < shape.size(); ++i) {
        drawn.pixels[i] = qRed(image.pixel(i % shape.width, i / shape.width % shape.height));
    }
    return drawn;
}

void DrawingPad::paint(QPainter& painter)
{
    const auto pad = padRect();
    painter.fillRect(pad, Qt::black);
    if (m_strokes.empty()) {
        painter.setPen(Qt::gray);
        painter.drawText(pad, Qt::AlignCenter, "Draw here");
    }
    painter.setClipRect(pad);
    painter.translate(pad.topLeft());
    painter.scale(pad.width(), pad.height());
    paintStrokes(painter, penWidth);
}

void DrawingPad::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && padRect().contains(event->position())) {
        // A second point a hair away makes a click leave a dot.
        const auto pad = padRect();
        m_strokes.emplace_back().append((event->position() - pad.topLeft()) / pad.width() +
                                        QPointF(1e-3, 0));
        mouseMoveEvent(event);
    }
}

void DrawingPad::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton) && !m_strokes.empty()) {
        const auto pad = padRect();
        const auto point = (event->position() - pad.topLeft()) / pad.width();
        m_strokes.back().append({std::clamp(point.x(), 0.0, 1.0), std::clamp(point.y(), 0.0, 1.0)});
        update();
        emit drawingChanged();
    }
}

} // namespace vitrine
