#include "widgets/diffusion/preview_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

namespace vitrine {

PreviewView::PreviewView(QStringList classes)
    : m_classes(std::move(classes)), m_grid(new ImageGrid("Training samples", "Drawing…", 5)),
      m_scrubber(new Scrubber("Training time"))
{
    setLayout(flush(column({m_scrubber, {m_grid, 1}})));
    connect(m_scrubber, &Scrubber::positionChanged, this, &PreviewView::showPreview);
}

void PreviewView::setPreviews(std::vector<TrainingPreview> previews)
{
    const bool following = m_scrubber->position() + 1 >= std::ssize(m_previews);
    m_previews = std::move(previews);
    const int count = static_cast<int>(m_previews.size());
    m_scrubber->setFrames(count, count);
    if (following) {
        m_scrubber->setPosition(count - 1);
    }
    showPreview();
}

void PreviewView::setBrightness(double gain)
{
    m_gain = gain;
    showPreview();
}

void PreviewView::showPreview()
{
    if (m_scrubber->position() < std::ssize(m_previews)) {
        const auto& [step, images] = m_previews[m_scrubber->position()];
        m_grid->setImages(images, m_classes, m_gain);
        m_scrubber->setCaption("After " + countText(step) + " steps");
    }
}

} // namespace vitrine
