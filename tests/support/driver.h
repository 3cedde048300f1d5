#pragma once

#include "app/window/main_window.h"
#include "tests/support/suite.h"

#include <QMessageBox>

namespace vitrine {

/// Works the real window with the mouse and the keyboard. What cannot be done throws, which fails
/// the test with the reason.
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
    void clickAt(QWidget& widget, QPointF position);
    void clickRow(QAbstractItemView& view, int row, int column = 0);
    void tool(const QString& action);
    /// An action of a menu, or of a widget's context menu.
    void menu(const QString& text, QWidget* owner = nullptr);
    void showTab(const QString& title);
    void type(const QString& field, const QString& text);
    void choose(const QString& comboBox, const QString& text);
    void drop(const Path& path);
    void answerFileDialog(const Path& path);
    void answerQuestion(QMessageBox::StandardButton button);

    /// Opens a new run and waits until it is ready.
    void openNew(const RunSpec& spec);
    /// Presses Train and waits for the stretch to end.
    void train();

    void catchUp();
    /// Waits until no run has anything left to do.
    void waitUntilIdle();
    static void waitFor(const QString& what, const std::function<bool()>& condition);

private:
    Worker m_worker;
    MainWindow m_window;
};

} // namespace vitrine
