#pragma once

#include "core/formula_model/formula_facet.h"

#include <QCheckBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace vitrine {

/// The limits of a search for a formula, and the buttons that start and stop it.
class SearchPanel : public QWidget {
    Q_OBJECT
public:
    SearchPanel();

    void setSettings(const Settings& settings);
    void setFormulas(const FormulaSnapshot& formulas);
    /// The search is at work, or waits its turn.
    void setRunning(bool running);

signals:
    void settingChangeRequested(const std::string& key, const std::string& value);
    void searchRequested();
    void stopRequested();

private:
    QSpinBox* limitField(const QString& name, const std::string& key, const QString& tooltip);
    void requestFunctions();
    void showState();

    std::vector<QCheckBox*> m_functions; ///< as in searchableFunctions()
    QSpinBox* m_seconds;
    QSpinBox* m_size;
    QPushButton* m_search;
    QPushButton* m_stop;
    QProgressBar* m_progress;
    QLabel* m_status;
    QLabel* m_notes;
    SettingValues m_values;
    bool m_running = false;
    bool m_unfinished = false;
    double m_secondsSpent = 0;
};

} // namespace vitrine
