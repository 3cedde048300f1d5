#include "widgets/images/confusion_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

ConfusionView::ConfusionView()
    : m_matrix(new ConfusionMatrix), m_caption(named(plainLabel(), "Cell caption")),
      m_images(new ImageGrid("Cell images", "No test image falls in this cell."))
{
    setLayout(flush(row({{m_matrix, 2}, {column({m_caption, {m_images, 1}}), 1}})));
    connect(m_matrix, &ConfusionMatrix::cellSelected, this, &ConfusionView::showCell);
}

void ConfusionView::setConfusion(Confusion confusion)
{
    m_confusion = std::move(confusion);
    m_matrix->setCounts(m_confusion.counts, qt(m_confusion.set->facts.classes));
}

void ConfusionView::showCell(int actual, int predicted)
{
    constexpr std::size_t mostShown = 48;
    auto found = m_confusion.imagesAt(actual, predicted);
    const auto& classes = m_confusion.set->facts.classes;
    m_caption->setText(
        QString("%1 read as %2: %3%4")
            .arg(qt(classes[actual]), qt(classes[predicted]), countText(std::ssize(found)),
                 found.size() > mostShown ? QString(", first %1 shown").arg(mostShown) : ""));
    found.resize(std::min(found.size(), mostShown));
    m_images->setImages(m_confusion.set->test.subset(found), {});
}

} // namespace vitrine
