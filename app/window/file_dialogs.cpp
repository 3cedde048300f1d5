#include "app/window/file_dialogs.h"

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

void askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                    const QString& filters, const PathHandler& then)
{
    auto* dialog = dialogFor(parent, title, filters, then);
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
