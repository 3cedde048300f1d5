#pragma once

#include "widgets/run/settings_form.h"
#include "widgets/table/column_table.h"

#include <QLineEdit>
#include <QPushButton>

namespace vitrine {

/// What was read from a table, with the choices to make before a run starts.
class TableSetupView : public QWidget {
    Q_OBJECT
public:
    /// `formula` is the text behind a table that was made from one, which the user may then edit.
    TableSetupView(const SettingSpecs& specs, const QString& title, const QString& formula);

    /// Adds a button that starts something with the table. The first is the main one.
    QPushButton* addStarter(const QString& text, const QString& tooltip);
    void setPreview(const TablePreview& preview, const SettingValues& values);
    void setWorking();

    ColumnTable& columns() const { return *m_columns; }

signals:
    void settingChangeRequested(const std::string& key, const std::string& value);
    void formulaChanged(const QString& formula);

private:
    void enableStarters(bool enabled);

    ColumnTable* m_columns;
    SettingsForm* m_form;
    QLabel* m_plan;
    QLabel* m_notes;
    QBoxLayout* m_starters;
};

} // namespace vitrine
