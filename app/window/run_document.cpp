#include "app/window/run_document.h"

#include "app/window/background.h"
#include "core/base/stopwatch.h"

#include <QFileInfo>
#include <atomic>

namespace vitrine {
namespace {

constexpr double secondsBetweenReports = 0.1;

double threadSeconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

} // namespace

/// The half of a document that lives on the worker.
class RunDocument::Backend : public Job, public std::enable_shared_from_this<Backend> {
public:
    Backend(Worker& worker, RunDocument* document) : m_worker(worker), m_document(document) {}

    void open(const Opener& opener)
    {
        attempt([&] { m_run = opener(); });
        publish();
        tell([](RunDocument& document) { --document.m_pending; });
    }

    void serve(const Task& task, const QPointer<QObject>& context,
               const std::function<void(const QString&)>& otherwise, const std::stop_token& stop)
    {
        Stopwatch sinceReport;
        bool reported = false;
        const auto listener = [&](std::string_view name, double fraction) {
            if (sinceReport.seconds() > secondsBetweenReports) {
                sinceReport = {};
                reported = true;
                tell([text = QString::fromUtf8(name), fraction](RunDocument& document) {
                    emit document.progressed(text, fraction);
                });
            }
        };
        Reply reply;
        if (m_run) {
            const auto revision = m_run->revision();
            try {
                reply = task(*m_run, {listener, stop});
            } catch (const std::exception& exception) {
                if (otherwise) {
                    reply = std::bind_front(otherwise, QString(asError(exception).what()));
                } else {
                    report(exception);
                }
            }
            if (m_run->revision() != revision) {
                publish();
            }
        }
        tell([context, reported, reply = std::move(reply)](RunDocument& document) {
            --document.m_pending;
            if (reported) {
                emit document.progressEnded();
            }
            if (context && reply) {
                reply();
            }
        });
    }

    bool isQueued() const { return m_place != notQueued; }
    void enqueue(const std::stop_token& pause)
    {
        m_mustStop = [pause] { return pause.stop_requested(); };
        m_worker.enqueue(shared_from_this());
    }
    void dequeue() { m_worker.dequeue(shared_from_this()); }
    void close()
    {
        m_run.reset();
        dequeue();
    }

    bool step() override
    {
        bool more = false;
        attempt([&] { more = m_run->step(m_mustStop); });
        if (more && m_sincePublished.seconds() > m_pace) {
            publish();
        }
        return more;
    }

    /// On the window's thread, at each report. Drawing takes a core away from training, so the more
    /// the last report cost to draw, the later the next one comes.
    void notePace()
    {
        constexpr double shareForDrawing = 0.06;
        constexpr double longest = 0.5;
        const double now = threadSeconds();
        const double cost = now - std::exchange(m_lastDrawn, now);
        m_pace = std::clamp(cost / shareForDrawing, secondsBetweenReports / 2, longest);
    }

    void moveInQueue(int place) override
    {
        m_place = place;
        publish();
    }

private:
    template <class Message>
    void tell(Message message)
    {
        vitrine::tell(m_document, std::move(message));
    }

    template <class Action>
    void attempt(Action action)
    {
        try {
            action();
        } catch (const std::exception& exception) {
            report(exception);
        }
    }

    void report(const std::exception& exception)
    {
        if (const auto error = asError(exception); error.cause() != Error::Cause::Cancelled) {
            tell([text = QString(error.what())](RunDocument& document) {
                emit document.failed(text);
            });
        }
    }

    void publish()
    {
        m_sincePublished = {};
        if (m_run) {
            tell([snapshot = std::make_shared<const Snapshot>(m_run->snapshot()),
                  place = m_place](RunDocument& document) { document.receive(snapshot, place); });
        }
    }

    Worker& m_worker;
    QPointer<RunDocument> m_document;
    std::unique_ptr<Run> m_run;
    MustStop m_mustStop;
    int m_place = notQueued;
    Stopwatch m_sincePublished;
    std::atomic<double> m_pace = secondsBetweenReports;
    double m_lastDrawn = 0;
};

RunDocument::RunDocument(Worker& worker, Opener open, QString title, QString path)
    : m_worker(worker), m_backend(std::make_shared<Backend>(worker, this)),
      m_title(std::move(title)), m_path(std::move(path)), m_pending(1)
{
    m_worker.post([backend = m_backend, open = std::move(open)] { backend->open(open); });
}

RunDocument::~RunDocument()
{
    m_stop.request_stop();
    m_pause.request_stop();
    m_worker.post([backend = std::move(m_backend)] { backend->close(); });
}

void RunDocument::post(QObject* context, Task task, std::function<void(const QString&)> otherwise)
{
    ++m_pending;
    m_worker.post([backend = m_backend, task = std::move(task), guard = QPointer(context),
                   otherwise = std::move(otherwise),
                   stop = m_stop.get_token()] { backend->serve(task, guard, otherwise, stop); });
}

void RunDocument::change(std::function<void(Run&)> action)
{
    std::exchange(m_pause, {}).request_stop();
    post(this, [backend = m_backend, action = std::move(action)](Run& run, const Progress&) {
        backend->dequeue();
        action(run);
        return Reply();
    });
}

void RunDocument::receive(std::shared_ptr<const Snapshot> snapshot, int place)
{
    const bool first = !m_snapshot;
    m_backend->notePace();
    m_snapshot = std::move(snapshot);
    m_place = place;
    if (first) {
        m_savedRevision = m_snapshot->revision;
        emit opened();
    }
    emit changed();
}

bool RunDocument::hasUnsavedWork() const
{
    return m_snapshot && (m_snapshot->revision != m_savedRevision || m_place == 0);
}

QString RunDocument::activity() const
{
    if (!m_snapshot) {
        return "Opening";
    }
    if (isQueued()) {
        return m_place == 0 ? "Training" : QString("Waiting, no. %1 in line").arg(m_place);
    }
    const auto& record = m_snapshot->record;
    return record.step == 0 ? "Ready" : record.stretch.isUnderWay() ? "Paused" : "Trained";
}

void RunDocument::toggleTraining()
{
    post(this, [backend = m_backend, pause = m_pause.get_token()](Run&, const Progress&) {
        backend->isQueued() ? backend->dequeue() : backend->enqueue(pause);
        return Reply();
    });
}

void RunDocument::pause()
{
    change([](Run&) {});
}

void RunDocument::step()
{
    change([](Run& run) { run.step(); });
}

void RunDocument::apply(const Command& command)
{
    post(this, [this, command](Run& run, const Progress& progress) -> Reply {
        run.apply(command, progress);
        if (command.as<ChangeSetting>() || command.as<Plan>()) {
            return {};
        }
        return [this, outcome = run.snapshot().history.back()] {
            emit edited(QString::fromStdString(outcome));
        };
    });
}

void RunDocument::moveTo(Device device)
{
    post(this, [device](Run& run, const Progress&) {
        run.moveTo(device);
        return Reply();
    });
}

void RunDocument::moveData(const QString& path)
{
    change([typed = path.toStdString()](Run& run) { run.moveData(dataAt(typed).source); });
}

void RunDocument::reset()
{
    change([](Run& run) { run.apply(Reset()); });
}

void RunDocument::goTo(int historyPlace)
{
    change([historyPlace](Run& run) { run.goTo(historyPlace); });
}

void RunDocument::undo()
{
    change(&Run::undo);
}

void RunDocument::redo()
{
    change(&Run::redo);
}

void RunDocument::save(const QString& path, Contents contents, const std::function<void()>& then)
{
    const auto write = [file = path.toStdString(), contents](const Run& run) {
        run.save(file, contents);
        return run.revision();
    };
    ask(this, write, [=, this](std::uint64_t revision) {
        if (contents == Contents::Everything) {
            m_path = path;
            m_title = QFileInfo(path).completeBaseName();
            m_savedRevision = revision;
            emit saved();
            emit changed();
        }
        if (then) {
            then();
        }
    });
}

void RunDocument::cancel()
{
    std::exchange(m_stop, {}).request_stop();
}

} // namespace vitrine
