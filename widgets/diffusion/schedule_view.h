#pragma once

#include "core/diffusion/schedule.h"
#include "widgets/common/plot.h"
#include "widgets/images/image_grid.h"
#include "widgets/run/settings_form.h"

#include <QPushButton>

namespace vitrine {

/// Edits a draft of the noise schedule, and shows what it does before the run takes it up.
class ScheduleView : public QWidget {
    Q_OBJECT
public:
    static constexpr int stages = 11;

    ScheduleView();

    /// The draft follows the run's own schedule whenever that changes.
    void setRunSettings(const SettingValues& values);
    const NoiseSchedule& draft() const { return m_schedule; }
    /// `images` holds one image at the draft's spreadTimesteps(stages).
    void setForwardProcess(const Images& images);

signals:
    void draftChanged();
    void changesRequested(const SettingValues& changes);

private:
    void change(const std::string& key, const std::string& value);
    void showDraft();

    Settings m_draft;
    NoiseSchedule m_schedule;
    SettingValues m_inRun;
    SettingsForm* m_form;
    QLabel* m_verdict;
    QPushButton* m_use;
    Plot* m_beta;
    Plot* m_alphaBar;
    Plot* m_ratio;
    ImageGrid* m_forward;
};

} // namespace vitrine
