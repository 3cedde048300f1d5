#include "app/window/run_document.h"

#include "app/window/file_dialogs.h"
#include "app/window/run_backend.h"

#include <QFileInfo>

namespace vitrine {
namespace {

/// Whether a command leaves the network as it is.
bool keepsNetwork(const Run& run, const Command& command)
{
    const auto setting = command.as<ChangeSetting>();
    return setting ? run.model().settings().spec(setting->key).has(SettingSpec::Live)
                   : command.as<Plan>().has_value();
}

/// Training renames the current entry as it goes.
bool sameEntries(const Snapshot& seen, std::vector<std::string> entries)
{
    if (entries.size() != seen.history.size()) {
        return false;
    }
    entries[seen.historyPlace] = seen.history[seen.historyPlace];
    return entries == seen.history;
}

} // namespace

bool isEdited(const Run& run)
{
    return std::ranges::any_of(run.journal().commands.items(), [&](const Command& command) {
        return command.verb() != Train::verb && !keepsNetwork(run, command);
    });
}

RunDocument::RunDocument(Worker& worker, Opener open, QString title, QString path)
    : m_worker(worker), m_backend(std::make_shared<Backend>(worker, this)),
      m_title(std::move(title)), m_path(std::move(path)), m_pending(1)
{
    const auto work = [this, backend = m_backend, open = std::move(open),
                       file = m_path.toStdString()]() -> Reply {
        backend->open(open, file);
        return [this] { --m_pending; };
    };
    inBackground(m_worker, this, work, [this](const Error& error) {
        --m_pending;
        report(error);
    });
}

RunDocument::~RunDocument()
{
    m_stop.request_stop();
    m_pause.request_stop();
    inBackground(m_worker, [backend = std::move(m_backend)] { backend->close(); });
}

void RunDocument::post(QObject* context, Task task, std::function<void(const QString&)> otherwise)
{
    ++m_pending;
    const QPointer guard(context);
    const auto work = [this, guard, backend = m_backend, task = std::move(task),
                       stop = m_stop.get_token()]() -> Reply {
        return [this, guard, reply = backend->serve(task, stop)] {
            --m_pending;
            if (guard && reply) {
                reply();
            }
        };
    };
    const auto failure = [this, guard, otherwise = std::move(otherwise)](const Error& error) {
        --m_pending;
        if (!otherwise) {
            report(error);
        } else if (guard) {
            otherwise(error.what());
        }
    };
    inBackground(m_worker, this, work, failure);
}

void RunDocument::report(const Error& error)
{
    if (error.cause() != Error::Cause::Cancelled) {
        emit failed(error.what());
    }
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

void RunDocument::receive(std::shared_ptr<const Snapshot> snapshot, Edition edition, int place)
{
    const bool first = !m_snapshot;
    m_backend->notePace();
    m_snapshot = std::move(snapshot);
    m_edition = edition;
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

void RunDocument::edit(std::vector<Command> commands, Edition seen)
{
    post(this,
         [this, backend = m_backend, commands = std::move(commands),
          seen](Run& run, const Progress& progress) -> Reply {
             if (backend->edition() != seen) {
                 throw Error(
                     "The network had changed by the time of that edit, so it was not made. "
                     "Repeat it if you still want it.");
             }
             Reply reply;
             for (const auto& command : commands) {
                 run.apply(command, progress);
                 if (!keepsNetwork(run, command)) {
                     backend->noteReplacement();
                     reply = [this, outcome = run.lastChange()] {
                         emit edited(QString::fromStdString(outcome));
                     };
                 }
             }
             return reply;
         });
}

void RunDocument::changeSettings(const SettingValues& changes,
                                 std::function<void()> ifWorkIsAtStake)
{
    post(this,
         [backend = m_backend, changes,
          instead = std::move(ifWorkIsAtStake)](Run& run, const Progress& progress) -> Reply {
             const auto isLive = [&](const auto& change) {
                 return keepsNetwork(run, ChangeSetting{change.first, change.second});
             };
             if (instead && !std::ranges::all_of(changes, isLive) &&
                 (run.record().step > 0 || isEdited(run))) {
                 return instead;
             }
             for (const auto& change : changes) {
                 run.apply(ChangeSetting{change.first, change.second}, progress);
                 if (!isLive(change)) {
                     backend->noteReplacement();
                 }
             }
             return {};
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
    change([backend = m_backend](Run& run) {
        run.apply(Reset());
        backend->noteReplacement();
    });
}

void RunDocument::moveInHistory(std::function<void(Run&)> move)
{
    change([backend = m_backend, seen = m_snapshot, move = std::move(move)](Run& run) {
        if (!seen || !sameEntries(*seen, run.snapshot().history)) {
            throw Error("The history had changed by the time of that move, so it was not made. "
                        "Repeat it if you still want it.");
        }
        move(run);
        backend->noteReplacement();
    });
}

void RunDocument::goTo(int historyPlace)
{
    moveInHistory([historyPlace](Run& run) { run.goTo(historyPlace); });
}

void RunDocument::undo()
{
    moveInHistory(&Run::undo);
}

void RunDocument::redo()
{
    moveInHistory(&Run::redo);
}

RunDocument::Task RunDocument::saving(const QString& path, Contents contents,
                                      const std::function<void()>& then)
{
    return [=, this, backend = m_backend](Run& run, const Progress&) -> Reply {
        run.save(path.toStdString(), contents);
        if (contents != Contents::Everything) {
            return then;
        }
        backend->noteFile(path.toStdString());
        return [=, this, revision = run.revision()] {
            m_path = path;
            m_title = QFileInfo(path).completeBaseName();
            m_savedRevision = revision;
            emit saved();
            emit changed();
            if (then) {
                then();
            }
        };
    };
}

void RunDocument::save(const QString& path, Contents contents, const std::function<void()>& then)
{
    post(this, saving(path, contents, then));
}

void RunDocument::saveInPlace(const std::function<void()>& then,
                              const std::function<void(const QString&)>& object)
{
    // The file is looked at on the worker, so that no other work comes before it is written.
    post(this,
         [backend = m_backend, path = m_path, object,
          write = saving(m_path, Contents::Everything, then)](Run& run,
                                                              const Progress& progress) -> Reply {
             QStringList reasons;
             if (backend->wasRewritten(path.toStdString())) {
                 reasons.append("has changed since this run was opened or saved");
             }
             if (isReadOnly(path)) {
                 reasons.append("is read-only");
             }
             if (reasons.isEmpty()) {
                 return write(run, progress);
             }
             return std::bind_front(object, reasons.join(", and "));
         });
}

void RunDocument::cancel()
{
    std::exchange(m_stop, {}).request_stop();
}

} // namespace vitrine
