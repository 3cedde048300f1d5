#pragma once

#include "app/window/workspace.h"
#include "widgets/table/table_setup_view.h"

#include <QUndoStack>

namespace vitrine {

/// A table in a tab, before any run: the user says how to read it, and starts runs from it.
class TablePage : public QWidget {
    Q_OBJECT
public:
    TablePage(Workspace& workspace, DataSpec data);

private:
    void change(const std::string& key, const std::string& value);
    /// In a list of "name=…" entries, drops those about `name` and adds `entry`.
    void replaceEntry(const std::string& key, const std::string& name, const std::string& entry);
    void rename(const std::string& from, const std::string& to);
    void read();
    void showLines();
    void addStarters();
    std::set<int> leftOutLines() const;
    /// Leaves the row on this line out of the runs that start from here, or puts it back.
    void toggleRow(int line);
    void startRun(const std::string& preset);
    RunDocument& openFormulaRun(const QString& title);

    Workspace& m_workspace;
    DataSpec m_data;
    Settings m_settings;
    TableSetupView* m_view;
    QUndoStack* m_edits;
    QPushButton* m_kan = nullptr;
    QPushButton* m_fit = nullptr;
    QPushButton* m_search = nullptr;
    QPushButton* m_mlp = nullptr;
    int m_headerLine = 0;
    int m_firstLine = 0;
};

/// Opens a table in a tab of its own.
void openTable(Workspace& workspace, const DataSpec& data);

} // namespace vitrine
