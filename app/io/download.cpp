#include "app/io/download.h"

#include "core/base/error.h"

#include <QCryptographicHash>
#include <QNetworkReply>

namespace vitrine {

Download::Download(BuiltInSet set, QObject* parent)
    : QObject(parent), m_set(std::move(set)), m_files(m_set.missingDownloads())
{
    m_network.setTransferTimeout();
    m_network.setAutoDeleteReplies(true);
    QMetaObject::invokeMethod(this, &Download::fetchNext, Qt::QueuedConnection);
}

void Download::fetchNext()
{
    constexpr qint64 mostBytes = 100 << 20;
    if (m_done == m_files.size()) {
        emit finished({});
        return;
    }
    const QUrl url(QString::fromStdString(m_set.url + '/' + m_files[m_done].name));
    auto* reply = m_network.get(QNetworkRequest(url));
    connect(reply, &QNetworkReply::downloadProgress, this, [this, reply](qint64 got, qint64 all) {
        const double share = all > 0 ? static_cast<double>(got) / static_cast<double>(all) : 0;
        emit progressed((static_cast<double>(m_done) + share) /
                        static_cast<double>(m_files.size()));
        if (got > mostBytes) {
            reply->abort();
        }
    });
    connect(reply, &QNetworkReply::finished, this, [this, reply] {
        try {
            keep(*reply);
        } catch (const std::exception& error) {
            emit finished(asError(error).what());
            return;
        }
        ++m_done;
        fetchNext();
    });
}

void Download::keep(QNetworkReply& reply)
{
    const auto& file = m_files[m_done];
    const auto url = reply.request().url().toString().toStdString();
    if (reply.error() != QNetworkReply::NoError) {
        throw Error(
            "Cannot download {}: {}. You can also open a folder that holds {}'s four files.", url,
            reply.errorString().toStdString(), m_set.title);
    }
    const auto bytes = reply.readAll();
    const auto md5 = QCryptographicHash::hash(bytes, QCryptographicHash::Md5).toHex().toStdString();
    if (md5 != file.md5) {
        throw Error("{} arrived damaged: its MD5 is {}, not {}.", url, md5, file.md5);
    }
    create_directories(m_set.folder);
    writeFile(m_set.folder / file.name, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

} // namespace vitrine
