#pragma once

#include "app/io/recovery_file.h"
#include "app/window/run_page.h"

#include <QTimer>

namespace vitrine {

class Workspace;

/// Keeps a run's unsaved work in a recovery file, until the run is saved or closed.
class Autosave : public QObject {
    Q_OBJECT
public:
    /// `recovered` is the file that the run is being opened from, if it is one.
    Autosave(RunPage& page, Worker& worker, std::shared_ptr<RecoveryFile> recovered);
    ~Autosave() override;

private:
    void noteChange();
    void keep();
    void discard();

    RunPage& m_page;
    Worker& m_worker;
    std::shared_ptr<RecoveryFile> m_file; ///< only the worker may use it
    QTimer m_timer;
    std::optional<std::uint64_t> m_keptRevision;
    bool m_complained = false;
    /// Whether the file is ours to remove. One that could not be recovered never is.
    bool m_answerable = false;
};

/// Asks what to do with the runs that an earlier launch left unsaved, if there are any.
void offerRecovery(Workspace& workspace);

} // namespace vitrine
