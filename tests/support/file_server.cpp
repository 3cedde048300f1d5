#include "tests/support/file_server.h"

#include <QDir>
#include <QTcpSocket>

namespace vitrine {

FileServer::FileServer(QMap<QString, QByteArray> files) : m_files(std::move(files))
{
    listen(QHostAddress::LocalHost);
    connect(this, &QTcpServer::newConnection, this, [this] {
        auto* socket = nextPendingConnection();
        connect(socket, &QTcpSocket::readyRead, this, [this, socket] {
            if (!socket->peek(socket->bytesAvailable()).contains("\r\n\r\n")) {
                return;
            }
            ++m_requests;
            const auto name = QString(socket->readAll()).section(' ', 1, 1).mid(1);
            const auto body = m_files.value(name);
            socket->write(
                QByteArray("HTTP/1.1 ") + (m_files.contains(name) ? "200 OK" : "404 Not Found") +
                "\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) +
                "\r\n\r\n" + body);
            socket->disconnectFromHost();
        });
    });
}

QMap<QString, QByteArray> filesIn(const QString& folder)
{
    QMap<QString, QByteArray> files;
    for (const auto& entry : QDir(folder).entryInfoList(QDir::Files)) {
        QFile file(entry.filePath());
        file.open(QIODevice::ReadOnly);
        files[entry.fileName()] = file.readAll();
    }
    return files;
}

} // namespace vitrine
