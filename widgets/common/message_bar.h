#pragma once

#include <QElapsedTimer>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace vitrine {

/// A strip that shows an error, a notice or progress with its time left. It keeps its size, empty
/// or full, so that a message never moves what the user is pointing at.
class MessageBar : public QWidget {
    Q_OBJECT
public:
    MessageBar();

    void showError(const QString& text);
    void showNotice(const QString& text);
    void showProgress(const QString& task, double fraction);
    /// Leaves an error or a notice in place.
    void endProgress();
    void clear();

    QString text() const { return m_label->text(); }

signals:
    void cancelRequested();
    void dismissed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    enum class Kind { None, Error, Notice, Progress };
    void present(Kind kind, const QString& text);

    Kind m_kind = Kind::None;
    QLabel* m_label;
    QProgressBar* m_progress;
    QPushButton* m_button;
    QElapsedTimer m_clock;
};

} // namespace vitrine
