#pragma once

#include "core/classifier/image_classifier.h"
#include "widgets/images/confusion_matrix.h"
#include "widgets/images/image_grid.h"

#include <QLabel>

namespace vitrine {

/// The confusion matrix, beside the test images behind its selected cell.
class ConfusionView : public QWidget {
    Q_OBJECT
public:
    ConfusionView();

    void setConfusion(Confusion confusion);

private:
    void showCell(int actual, int predicted);

    Confusion m_confusion;
    ConfusionMatrix* m_matrix;
    QLabel* m_caption;
    ImageGrid* m_images;
};

} // namespace vitrine
