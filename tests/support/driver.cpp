#include "tests/support/driver.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <future>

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

/// Without a window manager, nothing gives the focus back when a dialog or a menu closes.
QWindow* activated(QWidget& window)
{
    if (QApplication::activePopupWidget() == nullptr && !window.isActiveWindow()) {
        window.activateWindow();
        require(QTest::qWaitForWindowActive(&window), "The window did not get the focus");
    }
    return window.windowHandle();
}

struct Spot {
    QWindow* window;
    QPoint position;
};

/// Scrolls a point of a widget into view. Throws if the pointer could not reach it there.
Spot reach(QWidget& widget, QPointF position)
{
    requireUsable(widget);
    for (auto* outer = widget.parentWidget(); outer != nullptr; outer = outer->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(outer);
            area != nullptr && area->widget()->isAncestorOf(&widget)) {
            const auto inside = widget.mapTo(area->widget(), position.toPoint());
            area->ensureVisible(inside.x(), inside.y());
        }
    }
    auto& window = *widget.window();
    const auto* dialog = QApplication::activeModalWidget();
    require(dialog == nullptr || dialog == &window,
            "A dialog is in the way of " + widget.objectName());
    const auto point = widget.mapTo(&window, position.toPoint());
    require(&widget == &window || widget.isAncestorOf(window.childAt(point)),
            widget.objectName() + " is covered or out of sight");
    return {activated(window), point};
}

QPoint reachCell(QAbstractItemView& view, int row, int column)
{
    const auto index = view.model()->index(row, column);
    require(index.isValid(), view.objectName() + " has no such row");
    view.scrollTo(index);
    return view.visualRect(index).intersected(view.viewport()->rect()).center();
}

QWindow* keyboardWindow(QWidget& main)
{
    auto* dialog = QApplication::activeModalWidget();
    return activated(dialog != nullptr ? *dialog : main);
}

QAction* itemOf(const QMenu& menu, const QString& text)
{
    const auto items = menu.actions();
    const auto found = std::ranges::find(items, text, &QAction::text);
    return found != items.end() ? *found : nullptr;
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

void Driver::clickAt(QWidget& widget, QPointF position, Qt::MouseButton button)
{
    const auto [window, point] = reach(widget, position);
    QTest::mouseClick(window, button, {}, point);
    catchUp();
}

void Driver::doubleClickAt(QWidget& widget, QPointF position)
{
    const auto [window, point] = reach(widget, position);
    QTest::mouseDClick(window, Qt::LeftButton, {}, point);
    catchUp();
}

void Driver::clickRow(QAbstractItemView& view, int row, int column)
{
    clickAt(*view.viewport(), reachCell(view, row, column));
}

void Driver::doubleClickRow(QAbstractItemView& view, int row, int column)
{
    doubleClickAt(*view.viewport(), reachCell(view, row, column));
}

void Driver::pointAt(QWidget& widget, QPointF position)
{
    const auto [window, point] = reach(widget, position);
    QTest::mouseMove(window, point);
    catchUp();
}

void Driver::drag(QWidget& widget, QPointF from, QPointF to)
{
    const auto [window, start] = reach(widget, from);
    const auto end = start + (to - from).toPoint();
    QTest::mousePress(window, Qt::LeftButton, {}, start);
    QTest::mouseMove(window, (start + end) / 2);
    QTest::mouseMove(window, end);
    QTest::mouseRelease(window, Qt::LeftButton, {}, end);
    catchUp();
}

void Driver::turnWheel(QWidget& widget, QPointF position, int notches)
{
    const auto [window, point] = reach(widget, position);
    QWheelEvent wheel(point, window->mapToGlobal(point), {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(window, &wheel);
    catchUp();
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
    if (owner != nullptr) {
        clickAt(*owner, owner->rect().center(), Qt::RightButton);
    } else {
        auto& bar = *m_window.menuBar();
        const auto titles = bar.actions();
        const auto title = std::ranges::find_if(
            titles, [&](QAction* action) { return itemOf(*action->menu(), text) != nullptr; });
        require(title != titles.end(), "No menu has " + text);
        clickAt(bar, bar.actionGeometry(*title).center());
    }
    auto* opened = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    require(opened != nullptr, "No menu opened for " + text);
    clickItem(*opened, text);
}

void Driver::clickItem(QMenu& menu, const QString& text)
{
    auto* item = itemOf(menu, text);
    require(item != nullptr && item->isEnabled(), "There is no enabled item " + text);
    clickAt(menu, menu.actionGeometry(item).center());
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
    scrollToTab(*bar, index);
    clickAt(*bar, bar->tabRect(index).center());
    require(bar->currentIndex() == index, "Clicking did not show the tab " + title);
}

void Driver::closeTab(int index)
{
    auto& bar = *workspace().tabBar();
    scrollToTab(bar, index);
    auto& cross = *bar.tabButton(index, QTabBar::RightSide);
    clickAt(cross, cross.rect().center());
}

void Driver::scrollToTab(QTabBar& bar, int index)
{
    for (int clicks = 0; clicks < bar.count(); ++clicks) {
        const auto centre = bar.tabRect(index).center();
        if (bar.rect().contains(centre) && bar.childAt(centre) == nullptr) {
            return;
        }
        auto& arrow =
            *bar.findChild<QToolButton*>(centre.x() < 0 ? "ScrollLeftButton" : "ScrollRightButton");
        clickAt(arrow, arrow.rect().center());
    }
}

void Driver::choose(const QString& comboBox, const QString& text)
{
    auto& box = find<QComboBox>(comboBox);
    const int index = box.findText(text);
    require(index >= 0, comboBox + " does not offer " + text);
    clickAt(box, QPoint(box.width() - 6, box.height() / 2));
    auto& list = *box.view();
    const auto item = reachCell(list, index, 0);
    pointAt(*list.viewport(), item);
    clickAt(*list.viewport(), item);
}

void Driver::press(const QKeySequence& keys)
{
    QTest::keySequence(keyboardWindow(m_window), keys);
    catchUp();
}

void Driver::press(QWidget& widget, const QKeySequence& keys)
{
    requireUsable(widget);
    require(widget.focusPolicy() != Qt::NoFocus, widget.objectName() + " takes no keys");
    widget.setFocus();
    press(keys);
}

void Driver::retype(const QString& text)
{
    auto* window = keyboardWindow(m_window);
    QTest::keySequence(window, QKeySequence::SelectAll);
    QTest::keyClick(window, Qt::Key_Backspace);
    for (const QChar letter : text) {
        QTest::sendKeyEvent(QTest::Click, window, Qt::Key(letter.toUpper().unicode()), letter, {});
    }
}

void Driver::type(QWidget& field, const QString& text)
{
    clickAt(field, field.rect().center());
    retype(text);
    press(Qt::Key_Return);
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
    // The dialog asks in an event loop of its own.
    QTimer agreeing;
    QObject::connect(&agreeing, &QTimer::timeout, &dialog, [&dialog] {
        if (auto* box = dialog.findChild<QMessageBox*>()) {
            QTest::mouseClick(box->button(QMessageBox::Yes), Qt::LeftButton);
        }
    });
    agreeing.start(10);
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setCompleter(nullptr); // its list would come up at no certain time, and take the keys
    retype(QString::fromStdString(path));
    press(Qt::Key_Return);
}

QMessageBox& Driver::question()
{
    return waitForDialog<QMessageBox>();
}

void Driver::answerQuestion(QMessageBox::StandardButton button)
{
    auto* answer = question().button(button);
    require(answer != nullptr, "The question has no such answer");
    clickAt(*answer, answer->rect().center());
}

void Driver::answerQuestion(const QString& buttonText)
{
    const auto answers = question().buttons();
    const auto found = std::ranges::find(answers, buttonText, &QAbstractButton::text);
    require(found != answers.end(), "The question has no answer " + buttonText);
    clickAt(**found, (*found)->rect().center());
}

void Driver::whileBusy(const std::function<void()>& actions)
{
    {
        std::promise<void> released; // by its destruction, so also if an action throws
        m_worker.post([signal = released.get_future().share()] { signal.wait(); });
        const QScopedValueRollback busy(m_busy, true);
        actions();
    }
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
    if (m_busy) {
        QApplication::processEvents();
        return;
    }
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
