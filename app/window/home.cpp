#include "app/window/home.h"

#include "app/io/app_folder.h"
#include "app/window/checkpoint_page.h"
#include "app/window/examples.h"
#include "app/window/file_dialogs.h"
#include "app/window/judge_page.h"
#include "app/window/table_page.h"
#include "core/run/run_file.h"
#include "core/storage/tensor_file.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QMimeData>
#include <QSettings>

namespace vitrine {
namespace {

const QString recentKey = "recentRuns";
const QString imagesKey = "images";
constexpr int mostRecent = 6;

StartPage* makeStartPage()
{
    std::vector<ExampleCard> cards(examples().size());
    std::ranges::transform(examples(), cards.begin(), &Example::card);
    QStringList sets;
    for (const auto& set : builtInSets()) {
        sets.append(qt(set.title));
    }
    return new StartPage(cards, sets);
}

QStringList recentRuns()
{
    auto paths = QSettings().value(recentKey).toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

DataSpec lastImages()
{
    const auto source = QSettings().value(imagesKey).toString();
    const auto set = findBuiltInSet(source.toStdString());
    const bool usable = set ? set->missingDownloads().empty() : QFileInfo(source).isDir();
    return {usable ? source.toStdString() : builtInSets().front().name};
}

} // namespace

Home::Home(Workspace& workspace)
    : m_workspace(workspace), m_page(makeStartPage()), m_messages(new MessageBar),
      m_images(lastImages())
{
    setLayout(flush(column({{m_page, 1}, m_messages})));
    m_page->setRecentRuns(recentRuns());
    showChoice();

    connect(m_page, &StartPage::exampleRequested, this, &Home::startExample);
    connect(m_page, &StartPage::imageSetRequested, this, &Home::chooseSet);
    connect(m_page, &StartPage::imageFolderRequested, this, [this] {
        showChoice();
        askForFolder(this, "Choose a folder of images",
                     [this](const QString& path) { open(path); });
    });
    connect(m_page, &StartPage::openRequested, this, &Home::askWhatToOpen);
    connect(m_page, &StartPage::fileRequested, this, &Home::open);
    connect(m_messages, &MessageBar::cancelRequested, this, &Home::endDownload);
    connect(&workspace, &Workspace::runFileUsed, this, &Home::remember);
}

void Home::askWhatToOpen()
{
    vitrine::askWhatToOpen(this, "Open", "All files (*);;Vitrine runs (*.vitrine)",
                           [this](const QString& path) { open(path); });
}

void Home::open(const QString& path)
{
    try {
        if (isRunFile(path.toStdString())) {
            m_workspace.openRun(path);

        } else if (const Path file = path.toStdString(); isTensorFile(file)) {
            openCheckpoint(m_workspace, file);
        } else if (const auto data = dataAt(QFileInfo(path).absoluteFilePath().toStdString());
                   data.kind == DataKind::Table) {
            openTable(m_workspace, data);
        } else {
            chooseImages(data);
        }
    } catch (const std::exception& error) {
        showError(error);
    }
}

void Home::reopen(const QString& address)
{
    if (address.startsWith(judgingAddress)) {
        openJudging(m_workspace, {address.mid(judgingAddress.size()).toStdString()});
    } else if (isFormulaSource(address.toStdString())) {
        openTable(m_workspace, dataAt(address.toStdString()));
    } else if (address.startsWith(bundledModels)) {
        m_workspace.openBundled(address);
    } else if (QFileInfo::exists(address)) {
        open(address);
    }
}

void Home::paste()
{
    const auto* clipboard = QApplication::clipboard()->mimeData();
    try {
        if (clipboard == nullptr || clipboard->text().trimmed().isEmpty()) {
            throw Error("The clipboard has no cells. Copy some in a spreadsheet first.");
        }
        // A run needs its data later, so the cells are kept in a file.
        const auto cells = clipboard->text().toStdString();
        const auto folder = appFolder("pasted");
        const auto file = folder / fmt::format("pasted-{:08x}.txt", checksum(cells));
        create_directories(folder);
        writeFile(file, cells);
        open(qt(file.string()));
    } catch (const std::exception& error) {
        showError(error);
    }
}

void Home::showError(const std::exception& error)
{
    m_workspace.setCurrentWidget(this);
    m_messages->showError(asError(error).what());
}

void Home::chooseSet(int index)
{
    endDownload();
    const auto set = builtInSets().at(index);
    m_page->selectImageSet(index);
    if (set.missingDownloads().empty()) {
        m_images = {set.name};
        showChoice();
        return;
    }
    const auto task = "Downloading " + qt(set.title);
    m_download = new Download(set, this);
    m_messages->showProgress(task, 0);
    connect(m_download, &Download::progressed, this,
            [this, task](double fraction) { m_messages->showProgress(task, fraction); });
    connect(m_download, &Download::finished, this, [this, set](const QString& error) {
        const auto waiting = m_waitingExample;
        m_images = error.isEmpty() ? DataSpec{set.name} : m_images;
        endDownload();
        if (!error.isEmpty()) {
            m_messages->showError(error);
        } else if (waiting) {
            startExample(*waiting);
        }
    });
}

void Home::endDownload()
{
    if (m_download) {
        m_download->disconnect(this);
        std::exchange(m_download, nullptr)->deleteLater();
    }
    m_waitingExample.reset();
    m_messages->clear();
    showChoice();
}

void Home::chooseImages(const DataSpec& images)
{
    m_images = images;
    endDownload();
    m_workspace.setCurrentWidget(this);
    m_messages->showNotice("The examples now use the images in " + qt(images.source) +
                           ". Click one to train on them.");
}

void Home::showChoice()
{
    const auto sets = builtInSets();
    const auto found = std::ranges::find(sets, m_images.source, &BuiltInSet::name);
    if (found != sets.end()) {
        m_page->selectImageSet(static_cast<int>(found - sets.begin()));
    } else {
        m_page->selectImageFolder(qt(sourceTitle(m_images.source)));
    }
    QSettings().setValue(imagesKey, qt(m_images.source));
}

void Home::startExample(int index)
{
    const auto& example = examples().at(index);
    if (m_download && example.usesImages) {
        m_waitingExample = index;
    } else {
        example.start(m_workspace, m_images);
    }
}

void Home::remember(const QString& path)
{
    auto paths = recentRuns();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue(recentKey, paths.mid(0, mostRecent));
    m_page->setRecentRuns(recentRuns());
}

} // namespace vitrine
