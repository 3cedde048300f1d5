#pragma once

#include "widgets/run/settings_form.h"
#include "widgets/table/column_table.h"
#include "widgets/table/line_picker.h"
#include "widgets/table/rows_view.h"

#include <QButtonGroup>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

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
    /// Puts the usual encodings beside a problem with the file's own.
    void offerEncodings();
    /// Shows the file's lines in place of the columns, until the next preview.
    void showLines(const std::vector<std::string>& lines, int headerLine, int firstLine);

    ColumnTable& columns() const { return *m_columns; }
    RowsView& rows() const { return *m_rows; }

signals:
    void settingChangeRequested(const std::string& key, const std::string& value);
    void formulaChanged(const QString& formula);
    void linesRequested();
    /// `headerLine` is 0 if the table has no header.
    void linesPicked(int headerLine, int firstLine);

private:
    QWidget* encodingButtons();

    ColumnTable* m_columns;
    RowsView* m_rows;
    QSplitter* m_parts;
    LinePicker* m_lines;
    QStackedWidget* m_middle;
    QButtonGroup* m_encodingChoice;
    QWidget* m_encodings;
    SettingsForm* m_form;
    QLabel* m_plan;
    QLabel* m_notes;
    QBoxLayout* m_starters;
};

} // namespace vitrine
