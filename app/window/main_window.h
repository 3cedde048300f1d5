#pragma once

#include "app/window/home.h"
#include "app/window/run_actions.h"

#include <QMainWindow>

namespace vitrine {

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// The worker must outlive the window.
    explicit MainWindow(Worker& worker, Device device = Device::Cpu);

    Workspace& workspace() const { return *m_workspace; }
    void open(const QString& path) { m_home->open(path); }

    /// Brings back the tabs of the last launch, and offers any work that it left unsaved.
    void resume();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus(const RunActions& run);
    void addViewMenu();
    void rememberTabs() const;
    void addDevices(QMenu& menu);
    void addTools(const RunActions& run);

    Workspace* m_workspace;
    Home* m_home;
    QAction* m_open;
    bool m_mayClose = false;
};

} // namespace vitrine
