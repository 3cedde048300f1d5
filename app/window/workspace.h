#pragma once

#include "app/io/recovery_file.h"
#include "app/window/run_page.h"

#include <QTabWidget>

namespace vitrine {

/// The window's tabs: the start page, which stays, then runs and comparisons.
class Workspace : public QTabWidget {
    Q_OBJECT
public:
    Workspace(Worker& worker, Device device);

    void setHome(QWidget* home);

    Worker& worker() const { return m_worker; }
    Device device() const { return m_device; }
    /// Moves the open runs there too.
    void setDevice(Device device);

    /// A tab that is not a run. If it has a Canvas, it needs a MessageBar. `address`, if there is
    /// one, is what Home::reopen() takes for it.
    void addPage(QWidget* page, const QString& iconName, const QString& title,
                 const QString& address = {});

    /// `open` runs on the worker. `path` is empty for a run that has no file yet.
    RunPage& addRun(const std::function<std::unique_ptr<Run>(Device)>& open, const QString& title,
                    const QString& path = {}, std::shared_ptr<RecoveryFile> recovered = {});
    void recover(const std::shared_ptr<RecoveryFile>& file);
    RunPage& newRun(const RunSpec& spec, const QString& title);
    /// A file that is open already is brought to the front.
    RunPage& openRun(const QString& path);
    /// A model in the program's resources. It opens as a run without a file.
    RunPage& openBundled(const QString& resource);
    void compare(const QList<RunDocument*>& documents, const QString& title,
                 const QString& explanation);

    QList<RunPage*> runPages() const;
    /// Null on the start page and on comparisons.
    RunPage* currentRun() const;
    /// The current run, or the runs of the current comparison.
    QList<RunDocument*> currentDocuments() const;
    /// Of the tabs that can be opened again, in order.
    QStringList addresses() const;

    /// Asks for a name if the run has no file yet, or if `rename` is set. Asks too before it
    /// replaces a file that is read-only, or that something else has rewritten.
    void save(RunDocument& document, bool rename, const std::function<void()>& then = {});
    void closeTab(int index);
    /// Asks what to do with the unsaved work in each page, and calls `then` unless the user
    /// cancels.
    void settle(QList<RunPage*> pages, const std::function<void()>& then);

signals:
    /// The current tab, or the state of some run, has changed.
    void stateChanged();
    void runFileUsed(const QString& path);

protected:
    /// Every plot and picture of every page gets its export menu here.
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void labelTab(RunPage& page);
    /// Null if its tab has closed.
    RunPage* pageOf(const RunDocument& document) const;

    Worker& m_worker;
    Device m_device;
};

} // namespace vitrine
