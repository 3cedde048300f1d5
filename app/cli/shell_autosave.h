#pragma once

#include "app/cli/arguments.h"
#include "app/io/recovery_file.h"
#include "core/run/run.h"

namespace vitrine {

/// Keeps a recovery copy of a run until it has been saved to --out.
class ShellAutosave {
public:
    /// Tells of any other copies that a crash has left.
    ShellAutosave(const Run& run, const Arguments& arguments);

    /// The console's progress, which also keeps the run every so often.
    Progress progress(const std::stop_token& stop);
    /// If that fails, the copy stays.
    void saveToOut(Contents contents = Contents::Everything);

private:
    bool tryToKeep();

    const Run& m_run;
    Path m_out;
    std::shared_ptr<RecoveryFile> m_recovery;
};

} // namespace vitrine
