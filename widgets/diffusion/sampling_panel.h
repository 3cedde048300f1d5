#pragma once

#include "core/diffusion/generation.h"

#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QSpinBox>

namespace vitrine {

/// What the next Generate draws, and how.
class SamplingPanel : public QWidget {
    Q_OBJECT
public:
    /// `quick` is the run's own quick sampler.
    SamplingPanel(const QStringList& classes, const SampleRequest& quick);

    /// Moves on to the next seed first, unless the user has pinned it. Empty labels mean that no
    /// class is ticked.
    SampleRequest nextRequest();
    int frameGap() const { return m_every->value(); }

signals:
    void generateRequested();
    void brightnessChanged(double gain);
    void exportRequested();

private:
    void chooseSampler();

    SampleRequest m_quick;
    QListWidget* m_classes;
    QComboBox* m_sampler;
    QSpinBox* m_steps;
    QSpinBox* m_every;
    QDoubleSpinBox* m_guidance;
    QSpinBox* m_seed;
    QCheckBox* m_keepSeed;
    int m_lastSeed = -1;
};

} // namespace vitrine
