#include "widgets/images/image_grid.h"

#include "widgets/common/labels.h"
#include "widgets/common/theme.h"
#include "widgets/images/to_qimage.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {
namespace {

constexpr int gap = 4;

} // namespace

ImageGrid::ImageGrid(const QString& name, QString placeholder, int columns)
    : Canvas(name), m_placeholder(std::move(placeholder)), m_columns(columns)
{
}

void ImageGrid::setImages(std::vector<QImage> images, QStringList captions)
{
    m_images = std::move(images);
    m_captions = std::move(captions);
    update();
}

void ImageGrid::setImages(const Images& images, const QStringList& classes, double gain)
{
    std::vector<QImage> converted;
    QStringList captions;
    for (int i = 0; i < images.count(); ++i) {
        converted.push_back(toQImage(images, i, gain));
        if (!classes.isEmpty()) {
            captions.append(classes.value(images.labels[i]));
        }
    }
    setImages(std::move(converted), captions);
}

void ImageGrid::setSelected(int index)
{
    m_selected = index;
    setFocusPolicy(Qt::StrongFocus);
    update();
}

ImageGrid::Arrangement ImageGrid::arrangement(int columns) const
{
    const int rows = (static_cast<int>(m_images.size()) + columns - 1) / columns;
    const QSize extra(gap, gap + (m_captions.isEmpty() ? 0 : em(this)));
    const auto room = (QSize((width() - gap) / columns, (height() - gap) / rows) - extra)
                          .boundedTo(QSize(24, 24) * em(this));
    const auto image = m_images.front().size().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    // Captions may use spare width, up to the image's own.
    const int cellWidth = m_captions.isEmpty() ? image.width()
                                               : std::clamp(4 * em(this), image.width(),
                                                            std::max(image.width(), room.width()));
    return {columns, image, QSize(cellWidth, image.height()) + extra};
}

ImageGrid::Arrangement ImageGrid::arrangement() const
{
    auto best = arrangement(std::max(1, m_columns));
    for (int columns = 2; m_columns == 0 && columns <= std::ssize(m_images); ++columns) {
        if (const auto other = arrangement(columns); other.image.width() > best.image.width()) {
            best = other;
        }
    }
    return best;
}

QRect ImageGrid::imageRect(int index, const Arrangement& arranged) const
{
    const auto [columns, image, cell] = arranged;
    const int rows = (static_cast<int>(m_images.size()) + columns - 1) / columns;
    const QPoint corner((width() - columns * cell.width() + cell.width() - image.width()) / 2,
                        (height() - rows * cell.height() + gap) / 2);
    return {corner + QPoint(index % columns * cell.width(), index / columns * cell.height()),
            image};
}

QRect ImageGrid::imageRect(int index) const
{
    return imageRect(index, arrangement());
}

int ImageGrid::imageAt(QPoint position) const
{
    if (m_images.empty()) {
        return -1;
    }
    const auto arranged = arrangement();
    for (int i = 0; i < std::ssize(m_images); ++i) {
        if (imageRect(i, arranged).contains(position)) {
            return i;
        }
    }
    return -1;
}

void ImageGrid::paint(QPainter& painter)
{
    if (m_images.empty()) {
        paintPlaceholder(painter, m_placeholder);
        return;
    }
    const auto arranged = arrangement();
    for (int i = 0; i < std::ssize(m_images); ++i) {
        const auto box = imageRect(i, arranged);
        painter.drawImage(box, m_images[i]);
        if (i < m_captions.size()) {
            const int room = arranged.cell.width();
            painter.setPen(theme().mutedText);
            painter.drawText(QRect(box.center().x() - room / 2, box.bottom() + 1, room, em(this)),
                             Qt::AlignCenter,
                             fontMetrics().elidedText(m_captions[i], Qt::ElideRight, room));
        }
        if (i == m_selected) {
            painter.setPen(QPen(theme().seriesColour(1), 2));
            painter.drawRect(box.adjusted(-1, -1, 1, 1));
        }
    }
}

void ImageGrid::mousePressEvent(QMouseEvent* event)
{
    if (const int index = imageAt(event->pos()); index >= 0 && event->button() == Qt::LeftButton) {
        emit imageClicked(index);
    }
}

void ImageGrid::keyPressEvent(QKeyEvent* event)
{
    const int count = static_cast<int>(m_images.size());
    if (count > 0 && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
        emit imageClicked((m_selected + count + (event->key() == Qt::Key_Left ? -1 : 1)) % count);
    } else {
        Canvas::keyPressEvent(event);
    }
}

QSize ImageGrid::minimumSizeHint() const
{
    return QSize(4, 4) * em(this);
}

} // namespace vitrine
