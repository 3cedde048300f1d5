#pragma once

#include "core/sources/images.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// Small images with crisp pixels, as large as the space allows, each with an optional caption.
class ImageGrid : public Canvas {
    Q_OBJECT
public:
    /// With `columns` 0, the grid takes whichever number makes the images largest.
    ImageGrid(const QString& name, QString placeholder, int columns = 0);

    void setImages(std::vector<QImage> images, QStringList captions = {});
    /// Captions each image with the name of its class, if there are names.
    void setImages(const Images& images, const QStringList& classes, double gain = 1);
    void setSelected(int index);

    const std::vector<QImage>& images() const { return m_images; }
    const QStringList& captions() const { return m_captions; }
    QRect imageRect(int index) const;

    QSize minimumSizeHint() const override;

signals:
    void imageClicked(int index);

protected:
    void paint(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Arrangement {
        int columns = 1;
        QSize image;
        QSize cell;
    };
    Arrangement arrangement(int columns) const;
    Arrangement arrangement() const;
    QRect imageRect(int index, const Arrangement& arranged) const;
    int imageAt(QPoint position) const;

    QString m_placeholder;
    int m_columns;
    std::vector<QImage> m_images;
    QStringList m_captions;
    int m_selected = -1;
};

} // namespace vitrine
