#pragma once

#include "core/diffusion/generation.h"
#include "widgets/diffusion/scrubber.h"
#include "widgets/images/image_grid.h"

namespace vitrine {

/// What one fixed noise turns into, with a slider back through training.
class PreviewView : public QWidget {
    Q_OBJECT
public:
    explicit PreviewView(QStringList classes);

    /// The latest comes last. The slider stays on it, unless the user has gone back.
    void setPreviews(std::vector<TrainingPreview> previews);
    void setBrightness(double gain);

private:
    void showPreview();

    QStringList m_classes;
    std::vector<TrainingPreview> m_previews;
    double m_gain = 1;
    ImageGrid* m_grid;
    Scrubber* m_scrubber;
};

} // namespace vitrine
