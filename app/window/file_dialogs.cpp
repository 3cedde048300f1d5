#include "app/window/file_dialogs.h"

#include "app/window/question.h"
#include "core/base/error.h"

#include <QFileDialog>

namespace vitrine {
namespace {

QFileDialog* dialogFor(QWidget* parent, const QString& title, const QString& filters,
                       const PathHandler& then)
{
    auto* dialog = new QFileDialog(parent, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, then, Qt::QueuedConnection);
    return dialog;
}

} // namespace

bool isReadOnly(const QString& path)
{
    // A superuser may write any file, so the owner's own permission counts too.
    const QFileInfo file(path);
    return file.exists() && !(file.isWritable() && file.permission(QFile::WriteOwner));
}

void askBeforeReplacing(QWidget* parent, const QString& path, const QString& reason,
                        const std::function<void()>& replace,
                        const std::function<void()>& saveElsewhere)
{
    const auto unlockAndReplace = [path, replace] {
        // If the file is someone else's this fails, and writing it then says why.
        if (isReadOnly(path)) {
            QFile::setPermissions(path, QFile::permissions(path) | QFile::WriteOwner);
        }
        replace();
    };
    offerChoices(parent, "Replace the file?", path + ' ' + reason + '.',
                 {{"Save as…", QMessageBox::AcceptRole, saveElsewhere},
                  {"Replace", QMessageBox::DestructiveRole, unlockAndReplace}});
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                    const QString& filters, const PathHandler& then)
{
    auto* dialog = dialogFor(parent, title, filters, [=](const QString& path) {
        if (isReadOnly(path)) {
            askBeforeReplacing(parent, path, "is read-only", std::bind_front(then, path),
                               [=] { askWhereToSave(parent, title, name, filters, then); });
        } else {
            then(path);
        }
    });
    const auto followFilter = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0));
    };
    followFilter(filters);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, followFilter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(name);
    dialog->open();
}

void askWhatToOpen(QWidget* parent, const QString& title, const QString& filters,
                   const PathHandler& then)
{
    auto* dialog = dialogFor(parent, title, filters, then);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const PathHandler& then)
{
    auto* dialog = dialogFor(parent, title, {}, then);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void exportFile(MessageBar& messages, const QString& name, const QString& filters,
                const std::function<void(const std::string&)>& write)
{
    askWhereToSave(messages.parentWidget(), "Export", name, filters,
                   [&messages, write](const QString& path) {
                       try {
                           write(path.toStdString());
                           messages.showNotice("Saved " + path);
                       } catch (const std::exception& error) {
                           messages.showError(asError(error).what());
                       }
                   });
}

} // namespace vitrine
