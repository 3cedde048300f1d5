#pragma once

#include "core/attention/attention_picture.h"
#include "widgets/images/image_grid.h"

namespace vitrine {

/// One image, on which the pointer or the arrow keys pick a cell of a grid.
class PixelPicker : public ImageGrid {
    Q_OBJECT
public:
    PixelPicker();

    /// The pick stays at the same place in the image.
    void setImage(const QImage& image, GridSize grid);
    int cell() const;

signals:
    void cellChanged();

protected:
    void paint(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// As a share of the image's width and height.
    QSizeF cellSize() const;
    void pick(QPointF place);

    GridSize m_grid;
    QPointF m_place{0.5, 0.5};
};

} // namespace vitrine
