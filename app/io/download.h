#pragma once

#include "core/sources/built_in_sets.h"

#include <QNetworkAccessManager>

namespace vitrine {

/// Fetches the files that a built-in set lacks, and keeps each one only if its MD5 is right.
/// It starts when control returns to the event loop; destroying it cancels it.
class Download : public QObject {
    Q_OBJECT
public:
    explicit Download(BuiltInSet set, QObject* parent = nullptr);

signals:
    void progressed(double fraction);
    /// `error` is empty on success.
    void finished(const QString& error);

private:
    void fetchNext();
    void keep(QNetworkReply& reply);

    BuiltInSet m_set;
    std::vector<RemoteFile> m_files;
    std::size_t m_done = 0;
    QNetworkAccessManager m_network;
};

} // namespace vitrine
