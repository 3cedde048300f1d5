#pragma once

#include "app/window/workspace.h"

#include <QAction>
#include <QUndoStack>

namespace vitrine {

/// One action for each thing that can be done to the current run. A disabled one says why.
class RunActions : public QObject {
    Q_OBJECT
public:
    explicit RunActions(Workspace& workspace);

    QAction* train;
    QAction* step;
    QAction* reset;
    QAction* undo;
    QAction* redo;
    QAction* save;
    QAction* saveAs;
    QAction* saveWeights;
    QAction* locateData;
    QAction* copyCommands;
    QAction* compare;

private:
    QAction* add(const QString& text, const QString& iconName, const QKeySequence& keys,
                 const QString& help, const std::function<void()>& act);
    QAction* addOnRun(const QString& text, const QString& iconName, const QKeySequence& keys,
                      const QString& help, const std::function<void(RunDocument&)>& act);
    /// For a page that is not a run; null if it has none.
    QUndoStack* pageHistory() const;
    void moveInHistory(void (RunDocument::*inRun)(), void (QUndoStack::*onPage)());
    void toggleTraining();
    void compareRuns();
    void update();

    Workspace& m_workspace;
};

} // namespace vitrine
