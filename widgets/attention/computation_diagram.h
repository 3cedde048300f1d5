#pragma once

#include "core/attention/attention_picture.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// The way from X to the output, with each matrix's shape and values.
class ComputationDiagram : public Canvas {
    Q_OBJECT
public:
    ComputationDiagram();

    /// Shows the mean of each matrix over those heads. The picture must stay alive while it is
    /// shown; null shows nothing.
    void setHeads(const AttentionPicture* picture, const std::vector<int>& heads);

    /// Where a stage's values are drawn.
    QRectF stageRect(int stage) const;
    /// The entry under a point, such as "Q[3, 1] = 0.25"; empty if there is none.
    QString readoutAt(QPointF position) const;

    QSize minimumSizeHint() const override;

protected:
    void paint(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF slotRect(int stage) const;

    const AttentionPicture* m_picture = nullptr;
    std::vector<std::vector<float>> m_values; ///< of each stage
};

} // namespace vitrine
