#pragma once

#include "core/sources/image_set.h"
#include "widgets/common/bar_chart.h"
#include "widgets/images/drawing_pad.h"

#include <QLabel>

namespace vitrine {

/// A pad, and what the classifier makes of the drawing on it.
class DrawingView : public QWidget {
    Q_OBJECT
public:
    explicit DrawingView(ImageFacts facts);

    Images drawing() const { return m_pad->drawing(m_facts.shape); }
    /// One for each class; none while the pad is blank.
    void setProbabilities(const std::vector<double>& probabilities);

signals:
    void drawingChanged();

private:
    ImageFacts m_facts;
    DrawingPad* m_pad;
    QLabel* m_verdict;
    BarChart* m_bars;
};

} // namespace vitrine
