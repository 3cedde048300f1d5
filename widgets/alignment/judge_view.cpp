#include "widgets/alignment/judge_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/images/to_qimage.h"

#include <QAction>
#include <QKeyEvent>

namespace vitrine {

JudgeView::JudgeView()
    : m_three(new ImageGrid("Three images", "Reading the images…", 3)),
      m_count(named(plainLabel(), "Judged")),
      m_undo(button("Take back", "Undo the last judgement or import (Ctrl+Z).")),
      m_import(button("Import…", "Add judgements of these images from a file.")),
      m_export(button("Export…", "Save them as three 0-based indices a row, the odd one last."))
{
    setFocusPolicy(Qt::StrongFocus);
    // A button's own shortcut clicks it after a delay, by when the next judgement may be in.
    m_undo->addAction({}, QKeySequence::Undo, m_undo, &QPushButton::click);
    for (auto* action : {m_undo, m_import, m_export}) {
        action->setEnabled(false);
    }
    setLayout(
        flush(column({headingLabel("Which is the odd one out?", 1.25),
                      mutedLabel("Click the image that is least like the other two, or press "
                                 "1, 2 or 3. A few hundred judgements begin to teach a model."),
                      {m_three, 1},
                      row({{m_count, 1}, m_undo, m_import, m_export})})));
    connect(m_three, &ImageGrid::imageClicked, this, &JudgeView::oddOneChosen);
    connect(m_undo, &QPushButton::clicked, this, &JudgeView::undoRequested);
    connect(m_import, &QPushButton::clicked, this, &JudgeView::importRequested);
    connect(m_export, &QPushButton::clicked, this, &JudgeView::exportRequested);
}

void JudgeView::setQuestion(const Images& three, qint64 judged, bool canUndo)
{
    m_three->setImages({toQImage(three, 0), toQImage(three, 1), toQImage(three, 2)},
                       {"1", "2", "3"});
    m_count->setText("Judgements saved: " + countText(judged));
    setFocus();
    m_undo->setEnabled(canUndo);
    m_import->setEnabled(true);
    m_export->setEnabled(judged > 0);
}

void JudgeView::keyPressEvent(QKeyEvent* event)
{
    const int place = event->key() - Qt::Key_1;
    if (place >= 0 && place < std::ssize(m_three->images()) && !event->isAutoRepeat()) {
        emit oddOneChosen(place);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void JudgeView::showEvent(QShowEvent* /*event*/)
{
    setFocus();
}

} // namespace vitrine
