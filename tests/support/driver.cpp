#include "tests/support/driver.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QToolBar>

namespace vitrine {
namespace {

void require(bool condition, const QString& problem)
{
    if (!condition) {
        throw std::runtime_error(problem.toStdString());
    }
}

void requireUsable(const QWidget& widget)
{
    require(widget.isVisible() && widget.isEnabled(),
            widget.objectName() + " is hidden or disabled");
}

template <class Dialog>
Dialog& waitForDialog()
{
    Dialog* dialog = nullptr;
    Driver::waitFor("a dialog", [&] {
        return (dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) != nullptr;
    });
    return *dialog;
}

} // namespace

Driver::Driver() : m_window(m_worker)
{
    m_window.resize(1280, 720);
    m_window.show();
    require(QTest::qWaitForWindowActive(&m_window), "The window did not appear");
}

RunPage& Driver::page()
{
    require(workspace().currentRun() != nullptr, "The current tab is not a run");
    return *workspace().currentRun();
}

QString Driver::message()
{
    return workspace().currentWidget()->findChild<MessageBar*>()->text();
}

void Driver::click(const QString& name)
{
    auto& widget = find(name);
    const bool boxed = widget.inherits("QCheckBox");
    clickAt(widget, boxed ? QPoint(6, widget.height() / 2) : widget.rect().center());
}

void Driver::clickAt(QWidget& widget, QPointF position)
{
    requireUsable(widget);
    QTest::mouseClick(&widget, Qt::LeftButton, {}, position.toPoint());
    catchUp();
}

void Driver::clickRow(QAbstractItemView& view, int row, int column)
{
    const auto index = view.model()->index(row, column);
    require(index.isValid(), view.objectName() + " has no such row");
    view.scrollTo(index);
    clickAt(*view.viewport(), view.visualRect(index).center());
}

void Driver::tool(const QString& action)
{
    auto* button =
        m_window.findChild<QToolBar*>()->widgetForAction(m_window.findChild<QAction*>(action));
    require(button != nullptr, "There is no tool " + action);
    clickAt(*button, button->rect().center());
}

void Driver::menu(const QString& text, QWidget* owner)
{
    const auto actions = owner != nullptr ? owner->actions() : m_window.findChildren<QAction*>();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    require(found != actions.end() && (*found)->isEnabled(), "There is no enabled action " + text);
    (*found)->trigger();
    catchUp();
}

void Driver::showTab(const QString& title)
{
    QTabBar* bar = nullptr;
    int index = 0;
    waitFor("the tab " + title, [&] {
        for (auto* candidate : m_window.findChildren<QTabBar*>()) {
            for (index = 0; candidate->isVisible() && index < candidate->count(); ++index) {
                if (candidate->tabText(index).remove(" •") == title) {
                    bar = candidate;
                    return true;
                }
            }
        }
        return false;
    });
    clickAt(*bar, bar->tabRect(index).center());
    bar->setCurrentIndex(index); // in case it had scrolled out of reach
    catchUp();
}

void Driver::type(const QString& field, const QString& text)
{
    auto& widget = find(field);
    requireUsable(widget);
    QTest::keySequence(&widget, QKeySequence::SelectAll);
    QTest::keyClick(&widget, Qt::Key_Delete);
    QTest::keyClicks(&widget, text);
    QTest::keyClick(&widget, Qt::Key_Return);
    catchUp();
}

void Driver::choose(const QString& comboBox, const QString& text)
{
    auto& box = find<QComboBox>(comboBox);
    requireUsable(box);
    const int index = box.findText(text);
    require(index >= 0, comboBox + " does not offer " + text);
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(index, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    catchUp();
}

void Driver::drop(const Path& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&m_window, &enter);
    QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&m_window, &drop);
    catchUp();
}

void Driver::answerFileDialog(const Path& path)
{
    auto& dialog = waitForDialog<QFileDialog>();
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
    static_cast<QDialog&>(dialog).accept();
    catchUp();
}

void Driver::answerQuestion(QMessageBox::StandardButton button)
{
    QTest::mouseClick(waitForDialog<QMessageBox>().button(button), Qt::LeftButton);
    catchUp();
}

void Driver::openNew(const RunSpec& spec)
{
    workspace().newRun(spec, QString::fromStdString(spec.preset));
    waitUntilIdle();
    require(page().document().snapshot() != nullptr, message());
}

void Driver::train()
{
    tool("Train");
    waitUntilIdle();
}

void Driver::catchUp()
{
    // An answer may lead to another question, so it takes a few rounds.
    for (int round = 0; round < 4; ++round) {
        QApplication::processEvents();
        const auto served = std::make_shared<std::atomic<bool>>(false);
        m_worker.post([served] { *served = true; });
        waitFor("the worker", [&] { return served->load(); });
        QApplication::processEvents();
    }
}

void Driver::waitUntilIdle()
{
    const auto idle = [this] {
        return std::ranges::all_of(workspace().runPages(),
                                   [](auto* page) { return page->document().isIdle(); });
    };
    do {
        waitFor("the runs to be idle", idle);
        catchUp();
    } while (!idle());
}

void Driver::waitFor(const QString& what, const std::function<bool()>& condition)
{
    constexpr int patience = 120'000;
    require(QTest::qWaitFor(condition, patience), "Gave up waiting for " + what);
}

} // namespace vitrine
