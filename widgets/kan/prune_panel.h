#pragma once

#include "core/kan/picture.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

namespace vitrine {

/// A threshold on importance, with what pruning at it would remove and what that would cost.
class PrunePanel : public QWidget {
    Q_OBJECT
public:
    PrunePanel();

    double threshold() const;
    PrunedParts parts() const { return prunedPartsNames.at(m_parts->currentText().toStdString()); }
    void setPreview(const PrunePreview& preview);

signals:
    void thresholdChanged();
    /// A negative threshold leaves the choice to the validation score.
    void pruneRequested(double threshold, PrunedParts parts);

private:
    void showThreshold();

    QComboBox* m_parts;
    QSlider* m_slider;
    QLabel* m_threshold;
    QLabel* m_preview;
    QPushButton* m_apply;
};

} // namespace vitrine
