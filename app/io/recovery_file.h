#pragma once

#include "core/run/run.h"

#include <QLockFile>

namespace vitrine {

/// A copy of a run's unsaved work, which outlives a crash. It is locked while someone uses it.
class RecoveryFile {
public:
    /// How soon after work begins it is first kept, and how often while training goes on.
    static constexpr double firstSeconds = 1;
    static constexpr double laterSeconds = 15;

    /// Touches the disk only once there is something to keep.
    static std::shared_ptr<RecoveryFile> create(const QString& title);
    /// Those that no running program uses.
    static std::vector<std::shared_ptr<RecoveryFile>> abandoned();

    explicit RecoveryFile(Path path);

    const Path& path() const { return m_path; }
    QString title() const;

    void keep(const Run& run);
    void discard();

private:
    Path m_path;
    QLockFile m_lock;
};

} // namespace vitrine
