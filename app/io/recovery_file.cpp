#include "app/io/recovery_file.h"

#include "app/io/app_folder.h"
#include "core/run/run_file.h"

#include <QDir>
#include <QUuid>

namespace vitrine {
namespace {

Path folder()
{
    return appFolder("recovery");
}

} // namespace

std::shared_ptr<RecoveryFile> RecoveryFile::create(const QString& title)
{
    const auto name = QUuid::createUuid().toString(QUuid::Id128).left(12) + '-' +
                      title.left(50).replace('/', "∕") + ".vitrine";
    return std::make_shared<RecoveryFile>(folder() / name.toStdString());
}

std::vector<std::shared_ptr<RecoveryFile>> RecoveryFile::abandoned()
{
    std::vector<std::shared_ptr<RecoveryFile>> found;
    for (const auto& entry : QDir(folder()).entryInfoList({"*.vitrine"}, QDir::Files, QDir::Time)) {
        auto file = std::make_shared<RecoveryFile>(entry.filesystemFilePath());
        if (file->m_lock.tryLock(0)) {
            found.push_back(std::move(file));
        }
    }
    return found;
}

RecoveryFile::RecoveryFile(Path path)
    : m_path(std::move(path)), m_lock(QString::fromStdString(m_path.string()) + ".lock")
{
    m_lock.setStaleLockTime(0); // it lapses only when its process has gone
}

QString RecoveryFile::title() const
{
    return QString::fromStdString(m_path.stem().string()).section('-', 1);
}

void RecoveryFile::keep(const Run& run)
{
    if (!m_lock.isLocked()) {
        create_directories(folder());
        permissions(folder(), std::filesystem::perms::owner_all);
        m_lock.tryLock(0);
    }
    writeRunFile(m_path, run.state());
}

void RecoveryFile::discard()
{
    std::error_code ignored;
    remove(m_path, ignored);
    m_lock.unlock();
}

} // namespace vitrine
