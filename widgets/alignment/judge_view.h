#pragma once

#include "widgets/images/image_grid.h"

#include <QLabel>
#include <QPushButton>

namespace vitrine {

/// Three images, of which the user picks the odd one.
class JudgeView : public QWidget {
    Q_OBJECT
public:
    JudgeView();

    void setQuestion(const Images& three, qint64 judged, bool canUndo);

signals:
    /// 0, 1 or 2
    void oddOneChosen(int place);
    void undoRequested();
    void importRequested();
    void exportRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    ImageGrid* m_three;
    QLabel* m_count;
    QPushButton* m_undo;
    QPushButton* m_import;
    QPushButton* m_export;
};

} // namespace vitrine
