#pragma once

#include "app/window/main_window.h"
#include "tests/support/suite.h"

#include <QMenu>
#include <QMessageBox>

namespace vitrine {

/// Works the real window with the mouse and the keyboard. Events enter at the window, as the
/// system's do, so they reach whatever is under the pointer or has the focus. What cannot be done
/// throws, which fails the test with the reason.
class Driver {
public:
    Driver();

    MainWindow& window() { return m_window; }
    Workspace& workspace() { return m_window.workspace(); }
    RunPage& page();
    const Snapshot& snapshot() { return *page().document().snapshot(); }

    /// The widget of that name in the current tab. Waits for it to appear.
    template <class Widget = QWidget>
    Widget& find(const QString& name)
    {
        Widget* found = nullptr;
        waitFor(name, [&] {
            return (found = workspace().currentWidget()->findChild<Widget*>(name)) != nullptr;
        });
        return *found;
    }

    QString label(const QString& name) { return find<QLabel>(name).text(); }
    QString message();

    /// Each of these then waits until the window has caught up, though not for training to end.
    void click(const QString& name);
    void clickAt(QWidget& widget, QPointF position, Qt::MouseButton button = Qt::LeftButton);
    void doubleClickAt(QWidget& widget, QPointF position);
    void clickRow(QAbstractItemView& view, int row, int column = 0);
    void doubleClickRow(QAbstractItemView& view, int row, int column = 0);
    void pointAt(QWidget& widget, QPointF position);
    void drag(QWidget& widget, QPointF from, QPointF to);
    void turnWheel(QWidget& widget, QPointF position, int notches);
    void tool(const QString& action);
    /// An item of the menu bar, or of the menu that a right click on `owner` opens.
    void menu(const QString& text, QWidget* owner = nullptr);
    void showTab(const QString& title);
    /// Clicks the cross on a tab of the workspace.
    void closeTab(int index);
    void choose(const QString& comboBox, const QString& text);
    void drop(const Path& path);

    /// For whatever has the focus, or for a shortcut.
    void press(const QKeySequence& keys);
    /// Gives the widget the focus first.
    void press(QWidget& widget, const QKeySequence& keys);
    /// Replaces the text that has the focus, and does not press Enter.
    void retype(const QString& text);
    /// Clicks the field, replaces its text and presses Enter.
    void type(const QString& field, const QString& text) { type(find(field), text); }
    void type(QWidget& field, const QString& text);

    /// Says yes if the dialog asks whether to replace the file.
    void answerFileDialog(const Path& path);
    /// Waits for one to be asked.
    static QMessageBox& question();
    void answerQuestion(QMessageBox::StandardButton button);
    void answerQuestion(const QString& buttonText);

    /// Keeps the worker from serving anything until `actions` are done, and then catches up.
    void whileBusy(const std::function<void()>& actions);

    /// Opens a new run and waits until it is ready.
    void openNew(const RunSpec& spec);
    /// Presses Train and waits for the stretch to end.
    void train();

    void catchUp();
    /// Waits until no run has anything left to do.
    void waitUntilIdle();
    static void waitFor(const QString& what, const std::function<bool()>& condition);

private:
    void clickItem(QMenu& menu, const QString& text);
    void scrollToTab(QTabBar& bar, int index);

    Worker m_worker;
    MainWindow m_window;
    bool m_busy = false;
};

} // namespace vitrine
