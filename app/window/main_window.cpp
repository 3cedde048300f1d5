#include "app/window/main_window.h"

#include "app/window/autosave.h"
#include "widgets/common/labels.h"
#include "widgets/common/theme.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace vitrine {
namespace {

const QString geometryKey = "layout/window";
const QString darkKey = "darkTheme";
const QString tabsKey = "openTabs";

} // namespace

MainWindow::MainWindow(Worker& worker, Device device)
    : m_workspace(new Workspace(worker, device)), m_home(new Home(*m_workspace)),
      m_open(new QAction(icon("open"), "Open…", this))
{
    applyTheme(QSettings().value(darkKey).toBool());
    setWindowTitle("Vitrine");
    setWindowIcon(QIcon(icon("vitrine").pixmap(128)));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(m_workspace);
    m_workspace->setHome(m_home);
    m_open->setObjectName(m_open->text());
    m_open->setShortcut(QKeySequence::Open);
    connect(m_open, &QAction::triggered, m_home, &Home::askWhatToOpen);

    const auto* run = new RunActions(*m_workspace);
    addMenus(*run);
    addTools(*run);
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray())) {
        const QSize frame(em(this) / 2, 2 * em(this));
        resize((QSize(96, 60) * em(this)).boundedTo(screen()->availableSize() - frame));
    }
}

void MainWindow::resume()
{
    // Forgotten first, so that a file that brings the window down cannot do so at every launch.
    const auto addresses = QSettings().value(tabsKey).toStringList();
    QSettings().remove(tabsKey);
    for (const auto& address : addresses) {
        m_home->reopen(address);
    }
    offerRecovery(*m_workspace);
    auto* settled = new QTimer(this);
    settled->setSingleShot(true);
    settled->setInterval(3000);
    connect(settled, &QTimer::timeout, this, &MainWindow::rememberTabs);
    connect(m_workspace, &Workspace::stateChanged, settled, [settled] {
        if (!settled->isActive()) {
            settled->start();
        }
    });
    settled->start();
}

void MainWindow::rememberTabs() const
{
    if (QSettings settings; settings.value(tabsKey).toStringList() != m_workspace->addresses()) {
        settings.setValue(tabsKey, m_workspace->addresses());
    }
}

void MainWindow::addMenus(const RunActions& run)
{
    auto* file = menuBar()->addMenu("&File");
    file->addActions({m_open, run.save, run.saveAs, run.saveWeights, run.locateData});
    file->addSeparator();
    file->addAction("Close tab", Qt::CTRL | Qt::Key_W, this,
                    [this] { m_workspace->closeTab(m_workspace->currentIndex()); });
    file->addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);
    auto* edit = menuBar()->addMenu("&Edit");
    edit->addActions({run.undo, run.redo, run.copyCommands});
    edit->addAction("Paste cells as a table", QKeySequence::Paste, m_home, &Home::paste);
    auto* runMenu = menuBar()->addMenu("&Run");
    runMenu->addActions({run.train, run.step, run.reset, run.compare});
    addDevices(*runMenu);
    addViewMenu();
    menuBar()->addMenu("&Help")->addAction("About Vitrine", this, [this] {
        QMessageBox::about(
            this, "About Vitrine",
            "Vitrine " VITRINE_VERSION "\nA studio for training small neural networks and "
            "seeing inside them.\n\nFree software under the GNU GPL, version 3 or later.");
    });
}

void MainWindow::addDevices(QMenu& menu)
{
    auto* group = new QActionGroup(this);
    menu.addSeparator();
    menu.setToolTipsVisible(true);
    for (const auto& choice :
         {std::pair("Compute on the CPU", Device::Cpu), {"Compute on a CUDA GPU", Device::Cuda}}) {
        const auto device = choice.second;
        auto* action =
            menu.addAction(choice.first, this, [this, device] { m_workspace->setDevice(device); });
        group->addAction(action);
        action->setCheckable(true);
        action->setChecked(device == m_workspace->device());
        action->setEnabled(isAvailable(device));
        action->setToolTip(isAvailable(device) ? "The open runs move there too"
                                               : "This needs a GPU and a CUDA build of LibTorch");
    }
}

void MainWindow::addViewMenu()
{
    auto* view = menuBar()->addMenu("&View");
    auto* dark = view->addAction("Dark theme", this, [](bool on) {
        QSettings().setValue(darkKey, on);
        applyTheme(on);
    });
    dark->setCheckable(true);
    dark->setChecked(QSettings().value(darkKey).toBool());
    view->addAction("Presentation mode", Qt::Key_F5, this, setPresenting)->setCheckable(true);
    view->addAction("Reset layout", this, [this] {
        QSettings().remove("layout");
        for (auto* page : m_workspace->runPages()) {
            page->resetLayout();
        }
    });
}

void MainWindow::addTools(const RunActions& run)
{
    auto* tools = addToolBar("Tools");
    tools->setMovable(false);
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->setIconSize(QSize(em(this), em(this)) * 1.25);
    tools->addActions({run.train, run.step, run.reset});
    tools->addSeparator();
    tools->addActions({run.undo, run.redo});
    tools->addSeparator();
    tools->addActions({m_open, run.save, run.compare});
    // Its text changes, and the buttons beside it should not move.
    tools->widgetForAction(run.train)->setMinimumWidth(7 * em(this));
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const auto pages = m_workspace->runPages();
    if (m_mayClose ||
        std::ranges::none_of(pages, [](auto* p) { return p->document().hasUnsavedWork(); })) {
        QSettings().setValue(geometryKey, saveGeometry());
        rememberTabs();
        return;
    }
    event->ignore();
    m_workspace->settle(pages, [this] {
        m_mayClose = true;
        close();
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const auto& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            open(url.toLocalFile());
        }
    }
}

} // namespace vitrine
