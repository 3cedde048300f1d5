#pragma once

#include "app/window/background.h"
#include "core/run/run.h"

#include <QObject>

namespace vitrine {

/// A question about a run may take a Progress too, if it is a long one.
template <class Question>
auto putQuestion(const Question& question, const Run& run, const Progress& progress)
{
    if constexpr (std::is_invocable_v<Question, const Run&>) {
        return question(run);
    } else {
        return question(run, progress);
    }
}

/// Whether anything but training has changed the network since it was made.
bool isEdited(const Run& run);

/// Changes whenever an edit, an undo or a search puts another network in a run's place. Training it
/// further and changing a live setting leave it the same.
struct Edition {
    int replacements = 0;
    int candidate = -1;

    bool operator==(const Edition&) const = default;
};

/// The window's handle on a run that lives on the worker thread. Every call returns at once;
/// results come back as signals or callbacks on the window's thread, unless the document has gone.
class RunDocument : public QObject {
    Q_OBJECT
public:
    using Opener = std::function<std::unique_ptr<Run>()>;

    /// `open` runs on the worker. `path` is empty for a run that has no file yet.
    RunDocument(Worker& worker, Opener open, QString title, QString path = {});
    ~RunDocument() override;

    const QString& title() const { return m_title; }
    const QString& path() const { return m_path; }
    /// Null until the run has opened.
    const std::shared_ptr<const Snapshot>& snapshot() const { return m_snapshot; }
    /// That of snapshot(), and in an answer, that of the run which was asked.
    Edition edition() const { return m_edition; }
    /// Training, or waiting in the queue to.
    bool isQueued() const { return m_place != Job::notQueued; }
    /// The worker has nothing left to do for this run.
    bool isIdle() const { return m_pending == 0 && !isQueued(); }
    bool hasUnsavedWork() const;
    void markUnsaved() { m_savedRevision.reset(); }
    QString activity() const;
    /// Whether its stretches are searches for a formula, in place of training.
    bool searches() const { return m_searches; }

    void toggleTraining();
    void pause();
    void step();
    /// Served between two training steps, and refused unless the network is still the one that the
    /// user has `seen`.
    void edit(std::vector<Command> commands, Edition seen);
    /// Edits the network that snapshot() describes.
    void apply(const Command& command) { edit({command}, m_edition); }
    /// Changes settings, whatever has been done to the network meanwhile. If that would discard
    /// work, and `ifWorkIsAtStake` is given, changes nothing and calls that instead.
    void changeSettings(const SettingValues& changes, std::function<void()> ifWorkIsAtStake = {});
    void moveTo(Device device);
    void save(const QString& path, Contents contents, const std::function<void()>& then = {});
    /// Saves to path(). If that file is read-only, or no longer the one that was opened or saved,
    /// leaves it and tells `object` why.
    void saveInPlace(const std::function<void()>& then,
                     const std::function<void(const QString& reason)>& object);

    /// These pause training first. The moves through the history are refused if it has gained
    /// entries that the user has yet to see.
    void reset();
    void goTo(int historyPlace);
    void undo();
    void redo();
    void moveData(const QString& path);
    /// Stops the long operations that have been asked for so far.
    void cancel();

    /// Calls question(run, progress) on the worker, then answer(result) here if `context` still
    /// exists. If the question throws, calls `otherwise`, or emits failed() if there is none.
    template <class Question, class Answer>
    void ask(QObject* context, const Question& question, const Answer& answer,
             std::function<void(const QString&)> otherwise = {})
    {
        post(
            context,
            [question, answer](Run& run, const Progress& progress) -> Reply {
                return std::bind_front(answer, putQuestion(question, run, progress));
            },
            std::move(otherwise));
    }

signals:
    void opened();
    void changed();
    void failed(const QString& message);
    void progressed(const QString& task, double fraction);
    void progressEnded();
    /// What an edit did, with its effect on the validation score.
    void edited(const QString& outcome);
    void saved();

private:
    class Backend;
    using Task = std::function<Reply(Run&, const Progress&)>;

    void post(QObject* context, Task task, std::function<void(const QString&)> otherwise = {});
    /// Emits failed(), unless the work was cancelled.
    void report(const Error& error);
    void change(std::function<void(Run&)> action);
    void moveInHistory(std::function<void(Run&)> move);
    Task saving(const QString& path, Contents contents, const std::function<void()>& then);
    void receive(std::shared_ptr<const Snapshot> snapshot, Edition edition, int place);

    Worker& m_worker;
    std::shared_ptr<Backend> m_backend;
    std::stop_source m_stop;
    std::stop_source m_pause; ///< gives up a long step of training
    QString m_title;
    QString m_path;
    std::shared_ptr<const Snapshot> m_snapshot;
    Edition m_edition;
    int m_place = Job::notQueued;
    int m_pending = 0;
    bool m_searches = false;
    std::optional<std::uint64_t> m_savedRevision;
};

} // namespace vitrine
