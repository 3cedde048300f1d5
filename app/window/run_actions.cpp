#include "app/window/run_actions.h"

#include "app/window/file_dialogs.h"
#include "core/run/replay.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QApplication>
#include <QClipboard>

namespace vitrine {
namespace {

void enable(QAction* action, bool enabled, const QString& whyNot)
{
    const auto keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setEnabled(enabled);
    action->setToolTip(!enabled         ? whyNot
                       : keys.isEmpty() ? action->data().toString()
                                        : action->data().toString() + " (" + keys + ")");
}

/// A setting that is still being typed takes effect before the run acts on it. Returns false if the
/// user has to be asked about it first.
bool commitTyping(const RunPage* page)
{
    bool settled = true;
    const QObject listener;
    if (page != nullptr) {
        QObject::connect(page, &RunPage::questionAhead, &listener, [&] { settled = false; });
    }
    if (auto* focused = QApplication::focusWidget();
        focused != nullptr && focused->inherits("QLineEdit")) {
        focused->clearFocus();
    }
    return settled;
}

} // namespace

RunActions::RunActions(Workspace& workspace) : QObject(&workspace), m_workspace(workspace)
{
    train = add("Train", "play", Qt::CTRL | Qt::Key_Return,
                "Start, pause or resume the training or the search", [this] { toggleTraining(); });
    train->setShortcuts({train->shortcut(), Qt::CTRL | Qt::Key_Enter});
    step = addOnRun("Step", "step", Qt::CTRL | Qt::Key_Period, "Take one step and pause",
                    &RunDocument::step);
    reset = addOnRun("Reset", "reset", Qt::CTRL | Qt::Key_R, "Start again from the beginning",
                     &RunDocument::reset);
    undo = add("Undo", "undo", QKeySequence::Undo, "Go back one entry in the history",
               [this] { moveInHistory(&RunDocument::undo, &QUndoStack::undo); });
    redo = add("Redo", "redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, "Go forward again",
               [this] { moveInHistory(&RunDocument::redo, &QUndoStack::redo); });
    save = addOnRun("Save", "save", QKeySequence::Save, "Save the run",
                    [this](RunDocument& document) { m_workspace.save(document, false); });
    saveAs =
        addOnRun("Save as…", {}, Qt::CTRL | Qt::SHIFT | Qt::Key_S, "Save the run under a new name",
                 [this](RunDocument& document) { m_workspace.save(document, true); });
    saveWeights = addOnRun(
        "Export weights only…", {}, {}, "Save a smaller copy that cannot resume exactly",
        [this](RunDocument& document) {
            askWhereToSave(&m_workspace, "Export weights", document.title() + " weights.vitrine",
                           "Vitrine run (*.vitrine)", [&document](const QString& path) {
                               document.save(path, Contents::WeightsOnly);
                           });
        });
    locateData = addOnRun(
        "Locate data…", {}, {}, "Say where the run's data is now", [this](RunDocument& document) {
            const auto move = std::bind_front(&RunDocument::moveData, &document);
            const auto& spec = document.snapshot()->spec;
            if (spec.data.kind == DataKind::Images || spec.settings.contains("model")) {
                askForFolder(&m_workspace, "Locate the images", move);
            } else {
                askWhatToOpen(&m_workspace, "Locate the table", {}, move);
            }
        });
    copyCommands =
        addOnRun("Copy as commands", {}, {}, "Copy shell commands that make this run again",
                 [this](RunDocument& document) {
                     auto* messages = &m_workspace.currentRun()->messages();
                     document.ask(messages, replayScript, [messages](const std::string& script) {
                         QApplication::clipboard()->setText(qt(script));
                         messages->showNotice("Copied the commands that replay this run.");
                     });
                 });
    compare = add("Compare", "compare", {}, "Overlay all the open runs", [this] { compareRuns(); });
    connect(&workspace, &Workspace::stateChanged, this, &RunActions::update);
    update();
}

QAction* RunActions::add(const QString& text, const QString& iconName, const QKeySequence& keys,
                         const QString& help, const std::function<void()>& act)
{
    auto* action = new QAction(iconName.isEmpty() ? QIcon() : icon(iconName), text, this);
    action->setObjectName(text);
    action->setShortcut(keys);
    action->setData(help);
    connect(action, &QAction::triggered, this, [this, act] {
        if (commitTyping(m_workspace.currentRun())) {
            act();
        }
    });
    return action;
}

QAction* RunActions::addOnRun(const QString& text, const QString& iconName,
                              const QKeySequence& keys, const QString& help,
                              const std::function<void(RunDocument&)>& act)
{
    return add(text, iconName, keys, help, [this, act] {
        m_workspace.currentRun()->messages().clear();
        act(m_workspace.currentRun()->document());
    });
}

QUndoStack* RunActions::pageHistory() const
{
    const auto* page = m_workspace.currentWidget();
    return page != nullptr ? page->findChild<QUndoStack*>({}, Qt::FindDirectChildrenOnly) : nullptr;
}

void RunActions::moveInHistory(void (RunDocument::*inRun)(), void (QUndoStack::*onPage)())
{
    if (auto* page = m_workspace.currentRun()) {
        page->messages().clear();
        (page->document().*inRun)();
    } else {
        (pageHistory()->*onPage)();
    }
}

void RunActions::toggleTraining()
{
    const auto documents = m_workspace.currentDocuments();
    const bool pausing = std::ranges::any_of(documents, &RunDocument::isQueued);
    // In a comparison, the runs that have finished wait for the others to catch up.
    const auto unfinished = [](const RunDocument* document) {
        return document->activity() != "Trained";
    };
    const bool someUnfinished = std::ranges::any_of(documents, unfinished);
    for (auto* document : documents) {
        if (pausing) {
            document->pause();
        } else if (!someUnfinished || unfinished(document)) {
            document->toggleTraining();
        }
    }
    if (auto* page = m_workspace.currentRun()) {
        page->messages().clear();
    }
}

void RunActions::compareRuns()
{
    QList<RunDocument*> documents;
    for (const auto* page : m_workspace.runPages()) {
        documents.append(&page->document());
    }
    m_workspace.compare(documents, "Comparison", "The runs that were open when this tab was made.");
}

void RunActions::update()
{
    const auto documents = m_workspace.currentDocuments();
    const auto* page = m_workspace.currentRun();
    const auto snapshot = page != nullptr ? page->document().snapshot() : nullptr;
    const QString noRun = "Open a run first";
    for (auto* action : {step, reset, save, saveAs, saveWeights, locateData, copyCommands}) {
        enable(action, snapshot != nullptr, noRun);
    }
    const auto* edits = pageHistory();
    enable(undo, edits != nullptr ? edits->canUndo() : snapshot && snapshot->historyPlace > 0,
           "There is nothing to undo");
    enable(redo,
           edits != nullptr
               ? edits->canRedo()
               : snapshot && snapshot->historyPlace + 1 < std::ssize(snapshot->history),
           "There is nothing to redo");
    enable(compare, m_workspace.runPages().size() > 1, "Open two or more runs to compare them");
    enable(train, page != nullptr ? snapshot != nullptr : !documents.isEmpty(), noRun);

    const auto some = [&](const QString& activity) {
        return std::ranges::any_of(documents, [&](auto* d) { return d->activity() == activity; });
    };
    const bool queued = std::ranges::any_of(documents, &RunDocument::isQueued);
    const bool searches = page != nullptr && page->document().searches();
    const QString text = queued            ? "Pause"
                         : searches        ? (some("Ready") ? "Search" : "Continue")
                         : some("Paused")  ? "Resume"
                         : some("Trained") ? "Train more"
                                           : "Train";
    if (text != train->text()) {
        train->setText(text);
        train->setIcon(icon(queued ? "pause" : "play"));
    }
}

} // namespace vitrine
