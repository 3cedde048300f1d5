#include "app/window/workspace.h"

#include "app/presenters/presenters.h"
#include "app/window/autosave.h"
#include "app/window/canvas_export.h"
#include "app/window/comparison_page.h"
#include "app/window/file_dialogs.h"
#include "core/catalogue/presets.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/theme.h"

#include <QContextMenuEvent>
#include <QFileInfo>
#include <QMessageBox>
#include <QTabBar>
#include <QTemporaryFile>

namespace vitrine {

Workspace::Workspace(Worker& worker, Device device) : m_worker(worker), m_device(device)
{
    named(this, "Workspace");
    setDocumentMode(true);
    setTabsClosable(true);
    setElideMode(Qt::ElideMiddle); // so that the start page stays in view
    connect(this, &Workspace::tabCloseRequested, this, &Workspace::closeTab);
    connect(this, &Workspace::currentChanged, this, &Workspace::stateChanged);
}

void Workspace::setHome(QWidget* home)
{
    insertTab(0, home, icon("home"), "Start");
    tabBar()->setTabButton(0, QTabBar::RightSide, nullptr);
}

void Workspace::setDevice(Device device)
{
    m_device = device;
    for (auto* page : runPages()) {
        page->document().moveTo(device);
    }
}

void Workspace::addPage(QWidget* page, const QString& iconName, const QString& title,
                        const QString& address)
{
    page->setWindowFilePath(address);
    setCurrentIndex(addTab(page, icon(iconName), asMenuText(title)));
}

RunPage& Workspace::newRun(const RunSpec& spec, const QString& title)
{
    return addRun(
        [spec](Device device) { return std::make_unique<Run>(catalogue(), spec, device); }, title);
}

RunPage& Workspace::openRun(const QString& path)
{
    const QFileInfo file(path);
    for (auto* page : runPages()) {
        if (page->document().path() == file.absoluteFilePath() && page->document().snapshot()) {
            setCurrentWidget(page);
            return *page;
        }
    }
    return addRun([name = Path(path.toStdString())](
                      Device device) { return std::make_unique<Run>(catalogue(), name, device); },
                  file.completeBaseName(), file.absoluteFilePath());
}

RunPage& Workspace::openBundled(const QString& resource)
{
    const auto open = [resource](Device device) {
        const std::unique_ptr<QTemporaryFile> copy(QTemporaryFile::createNativeFile(resource));
        if (!copy || !copy->flush()) {
            throw Error(Error::Cause::System,
                        "Cannot unpack the bundled model to a temporary file.");
        }
        return std::make_unique<Run>(catalogue(), Path(copy->fileName().toStdString()), device);
    };
    const auto name = QFileInfo(resource).baseName();
    auto& page = addRun(open, name.left(1).toUpper() + name.mid(1));
    page.setWindowFilePath(resource);
    return page;
}

void Workspace::recover(const std::shared_ptr<RecoveryFile>& file)
{
    const auto open = [path = file->path()](Device device) {
        return std::make_unique<Run>(catalogue(), path, device);
    };
    auto* document = &addRun(open, file->title(), {}, file).document();
    connect(document, &RunDocument::opened, document, &RunDocument::markUnsaved);
}

RunPage& Workspace::addRun(const std::function<std::unique_ptr<Run>(Device)>& open,
                           const QString& title, const QString& path,
                           std::shared_ptr<RecoveryFile> recovered)
{
    auto* page = new RunPage(
        std::make_unique<RunDocument>(m_worker, std::bind_front(open, m_device), title, path));
    auto* document = &page->document();
    present(*page);
    new Autosave(*page, m_worker, std::move(recovered));
    setCurrentIndex(addTab(page, asMenuText(title)));
    connect(document, &RunDocument::changed, this, [this, page] {
        labelTab(*page);
        emit stateChanged();
    });
    connect(page, &RunPage::runRequested, this,
            [this](const RunSpec& spec, const Command& edit, const QString& name) {
                const auto edited = [spec, edit](Device device) {
                    auto run = std::make_unique<Run>(catalogue(), spec, device);
                    run->apply(edit);
                    return run;
                };
                addRun(edited, name);
            });
    for (const auto signal : {&RunDocument::opened, &RunDocument::saved}) {
        connect(document, signal, this, [this, document] {
            if (!document->path().isEmpty()) {
                emit runFileUsed(document->path());
            }
        });
    }
    return *page;
}

void Workspace::contextMenuEvent(QContextMenuEvent* event)
{
    for (auto* widget = childAt(event->pos()); widget != nullptr; widget = widget->parentWidget()) {
        if (auto* canvas = qobject_cast<Canvas*>(widget)) {
            showExportMenu(*canvas, event->globalPos(), *currentWidget()->findChild<MessageBar*>());
            return;
        }
    }
}

void Workspace::labelTab(RunPage& page)
{
    const auto& document = page.document();
    const int index = indexOf(&page);
    const auto text = asMenuText(document.title()) + (document.hasUnsavedWork() ? " •" : "");
    if (tabText(index) != text || tabBar()->tabData(index) != document.activity()) {
        const bool training = document.activity() == "Training";
        setTabText(index, text);
        setTabIcon(index, training              ? accentIcon("play")
                          : document.isQueued() ? icon("pause")
                                                : QIcon());
        setTabToolTip(index, asTooltip((document.activity() + '\n' + document.path()).trimmed()));
        tabBar()->setTabData(index, document.activity());
    }
}

void Workspace::compare(const QList<RunDocument*>& documents, const QString& title,
                        const QString& explanation)
{
    auto* page = new ComparisonPage(documents, explanation);
    addPage(page, "compare", title);
    connect(page, &ComparisonPage::runRequested, this,
            [this](RunDocument* document) { setCurrentWidget(pageOf(*document)); });
}

RunPage* Workspace::pageOf(const RunDocument& document) const
{
    for (auto* page : runPages()) {
        if (&page->document() == &document) {
            return page;
        }
    }
    return nullptr;
}

QList<RunPage*> Workspace::runPages() const
{
    QList<RunPage*> pages;
    for (int i = 0; i < count(); ++i) {
        if (auto* page = qobject_cast<RunPage*>(widget(i))) {
            pages.append(page);
        }
    }
    return pages;
}

RunPage* Workspace::currentRun() const
{
    return qobject_cast<RunPage*>(currentWidget());
}

QList<RunDocument*> Workspace::currentDocuments() const
{
    if (const auto* comparison = qobject_cast<ComparisonPage*>(currentWidget())) {
        return comparison->documents();
    }
    return currentRun() != nullptr ? QList{&currentRun()->document()} : QList<RunDocument*>();
}

QStringList Workspace::addresses() const
{
    QStringList found;
    for (int i = 0; i < count(); ++i) {
        const auto* run = qobject_cast<RunPage*>(widget(i));
        const auto file = run != nullptr ? run->document().path() : QString();
        found.append(file.isEmpty() ? widget(i)->windowFilePath() : file);
    }
    found.removeAll(QString());
    return found;
}

void Workspace::save(RunDocument& document, bool rename, const std::function<void()>& then)
{
    const auto write = [&document, then](const QString& path) {
        document.save(path, Contents::Everything, then);
    };
    if (!rename && !document.path().isEmpty()) {
        document.saveInPlace(then, [=, this, &document](const QString& reason) {
            if (auto* page = pageOf(document)) {
                askBeforeReplacing(page, document.path(), reason,
                                   std::bind_front(write, document.path()),
                                   [=, this, &document] { save(document, true, then); });
            }
        });
    } else {
        askWhereToSave(this, "Save run", document.title() + ".vitrine", "Vitrine run (*.vitrine)",
                       write);
    }
}

void Workspace::closeTab(int index)
{
    if (index < 1) {
        return;
    }
    auto* run = qobject_cast<RunPage*>(widget(index));
    settle(run != nullptr ? QList{run} : QList<RunPage*>(), [this, page = QPointer(widget(index))] {
        if (page) {
            removeTab(indexOf(page));
            page->deleteLater();
            emit stateChanged();
        }
    });
}

void Workspace::settle(QList<RunPage*> pages, const std::function<void()>& then)
{
    const auto open = runPages();
    pages.removeIf(
        [&](RunPage* page) { return !open.contains(page) || !page->document().hasUnsavedWork(); });
    if (pages.isEmpty()) {
        then();
        return;
    }
    auto* page = pages.takeFirst();
    setCurrentWidget(page);
    auto* box =
        new QMessageBox(QMessageBox::Question, "Unsaved work",
                        "“" + page->document().title() + "” has work that is not saved.",
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    if (!pages.isEmpty()) {
        box->addButton(QMessageBox::NoToAll)->setText("Discard all");
    }
    connect(
        box, &QMessageBox::finished, page,
        [=, this](int choice) {
            if (choice == QMessageBox::Save) {
                page->document().pause();
                save(page->document(), false, [=, this] { settle(pages, then); });
            } else if (choice == QMessageBox::Discard || choice == QMessageBox::NoToAll) {
                settle(choice == QMessageBox::Discard ? pages : QList<RunPage*>(), then);
            }
        },
        Qt::QueuedConnection);
    box->open();
}

} // namespace vitrine
