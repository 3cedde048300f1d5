#pragma once

#include "core/run/snapshot.h"
#include "widgets/run/settings_form.h"

#include <QListWidget>
#include <QProgressBar>

namespace vitrine {

/// The left side of a run: what it is, how far it has come, its settings and its history.
class SetupPanel : public QWidget {
    Q_OBJECT
public:
    explicit SetupPanel(const SettingSpecs& specs);

    /// `activity` is a word or two, such as "Training".
    void setSnapshot(const Snapshot& snapshot, const QString& activity);

    /// Values to show in place of the settings that the model started from.
    void setEditedShape(const SettingValues& values);

    /// Shows `controls` in place of all but the history.
    void replaceSettings(QWidget* controls);

    /// How long training will take; 0 hides it.
    void setEstimate(double seconds);

signals:
    void settingChangeRequested(const std::string& key, const std::string& value);
    void historyPlaceRequested(int place);

private:
    void showSettings();
    void showHistory(const Snapshot& snapshot);

    QLabel* m_title;
    QLabel* m_facts;
    QLabel* m_status;

    QLabel* m_estimate;
    QProgressBar* m_progress;
    QLabel* m_scores;
    SettingsForm* m_form;
    QListWidget* m_history;
    SettingValues m_settings;
    SettingValues m_editedShape;
};

} // namespace vitrine
