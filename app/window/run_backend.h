#pragma once

#include "app/window/run_document.h"
#include "core/base/stopwatch.h"

#include <atomic>

namespace vitrine {

/// The half of a document that lives on the worker.
class RunDocument::Backend : public Job, public std::enable_shared_from_this<Backend> {
public:
    Backend(Worker& worker, RunDocument* document) : m_worker(worker), m_document(document) {}

    /// `file` is empty for a run that has none yet.
    void open(const Opener& opener, const Path& file);
    /// Whether or not the task throws, the window hears of what it changed.
    Reply serve(const Task& task, const std::stop_token& stop);
    void close();

    bool isQueued() const { return m_place != notQueued; }
    /// `pause` gives up a long step of training.
    void enqueue(const std::stop_token& pause);
    void dequeue() { m_worker.dequeue(shared_from_this()); }
    bool step() override;
    void moveInQueue(int place) override;

    Edition edition() const;
    void noteReplacement() { ++m_replacements; }

    /// The run's file holds what this document has just read or written.
    void noteFile(const Path& file) { m_fileStamp = fileStamp(file); }
    bool wasRewritten(const Path& file) const;

    /// On the window's thread, at each report. Drawing takes a core away from training, so the more
    /// the last report cost to draw, the later the next one comes.
    void notePace();

private:
    static constexpr double secondsBetweenReports = 0.1;

    void tell(std::function<void(RunDocument&)> message);
    void publish();

    Worker& m_worker;
    QPointer<RunDocument> m_document;
    std::unique_ptr<Run> m_run;
    MustStop m_mustStop;
    int m_place = notQueued;
    int m_replacements = 0;
    Edition m_published;
    std::string m_fileStamp;
    Stopwatch m_sincePublished;
    std::atomic<double> m_pace = secondsBetweenReports;
    double m_lastDrawn = 0;
};

} // namespace vitrine
