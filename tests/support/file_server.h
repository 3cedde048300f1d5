#pragma once

#include <QMap>
#include <QTcpServer>

namespace vitrine {

/// Serves files over HTTP on the loopback address.
class FileServer : public QTcpServer {
public:
    explicit FileServer(QMap<QString, QByteArray> files);

    QString url() const { return QString("http://127.0.0.1:%1").arg(serverPort()); }
    int requests() const { return m_requests; }

private:
    QMap<QString, QByteArray> m_files;
    int m_requests = 0;
};

/// Each file of a folder, by name.
QMap<QString, QByteArray> filesIn(const QString& folder);

} // namespace vitrine
