#pragma once

#include "core/sources/nearest_images.h"
#include "widgets/images/image_grid.h"

#include <QLabel>

namespace vitrine {

/// Samples beside the training images that are most like them.
class NearestView : public QWidget {
    Q_OBJECT
public:
    NearestView();

    void setImages(const Images& samples, const NearestImages& nearest);
    void showProblem(const QString& problem);

private:
    ImageGrid* m_samples;
    ImageGrid* m_nearest;
    QLabel* m_problem;
};

} // namespace vitrine
