#include "app/cli/shell_autosave.h"

#include "app/cli/console.h"
#include "core/base/stopwatch.h"

#include <cmath>

namespace vitrine {

ShellAutosave::ShellAutosave(const Run& run, const Arguments& arguments)
    : m_run(run), m_out(arguments.out),
      m_recovery(RecoveryFile::create(QString::fromStdString(m_out.stem().string())))
{
    for (const auto& file : RecoveryFile::abandoned()) {
        if (std::error_code missing; equivalent(file->path(), arguments.run, missing) &&
                                     !equivalent(file->path(), m_out, missing)) {
            m_recovery = file; // the copy that is being resumed
        } else {
            printNotes({fmt::format(
                "An unsaved run is in {}. Go on from it with train --resume, or delete it.",
                file->path().string())});
        }
    }
}

bool ShellAutosave::tryToKeep()
{
    try {
        m_recovery->keep(m_run);
        return true;
    } catch (const std::exception& error) {
        printNotes({fmt::format("Autosave failed. {}", asError(error).what())});
        return false;
    }
}

Progress ShellAutosave::progress(const std::stop_token& stop)
{
    return {[this, console = consoleProgress(), clock = Stopwatch(),
             due = RecoveryFile::firstSeconds](std::string_view task, double fraction) mutable {
                console.report(task, fraction);
                if (clock.seconds() > due) {
                    due = tryToKeep() ? clock.seconds() + RecoveryFile::laterSeconds : INFINITY;
                }
            },
            stop};
}

void ShellAutosave::saveToOut(Contents contents)
{
    try {
        m_run.save(m_out, contents);
    } catch (const std::exception&) {
        if (tryToKeep()) {
            printNotes(
                {fmt::format("The run is kept in {} instead.", m_recovery->path().string())});
        }
        throw;
    }
    m_recovery->discard();
}

} // namespace vitrine
