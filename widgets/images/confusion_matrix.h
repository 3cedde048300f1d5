#pragma once

#include "core/numeric/matrix.h"
#include "widgets/common/canvas.h"

namespace vitrine {

/// How often each true class (row) was read as each class (column).
class ConfusionMatrix : public Canvas {
    Q_OBJECT
public:
    ConfusionMatrix();

    /// Until the user picks a cell, the commonest mistake is selected.
    void setCounts(Matrix counts, QStringList classes);
    QRectF cellRect(int actual, int predicted) const;

    bool hasTable() const override { return true; }
    std::string csv() const override;

signals:
    void cellSelected(int actual, int predicted);

protected:
    void paint(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF gridRect() const;
    void paintLabels(QPainter& painter, QRectF grid) const;
    void select(QPoint cell);

    Matrix m_counts;
    QStringList m_classes;
    QPoint m_selected; ///< x is the predicted class, y the true one
    bool m_chosenByUser = false;
};

} // namespace vitrine
