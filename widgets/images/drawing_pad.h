#pragma once

#include "core/sources/images.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// A black square to draw on in white.
class DrawingPad : public Canvas {
    Q_OBJECT
public:
    DrawingPad();

    void clear();
    /// Scaled and centred as MNIST's digits are: the ink fills 20 of 28 pixels, about its centre of
    /// mass. There is no image while the pad is blank.
    Images drawing(ImageShape shape) const;

signals:
    void drawingChanged();

protected:
    void paint(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF padRect() const;
    void paintStrokes(QPainter& painter, double width) const;

    std::vector<QPolygonF> m_strokes; ///< in a unit square
};

} // namespace vitrine
