#include "tests/support/program.h"

#include <QEventLoop>
#include <QFileInfo>
#include <QProcess>

namespace vitrine {

Json Outcome::json() const
{
    if (status != 0) {
        throw std::runtime_error(err.toStdString());
    }
    return Json::parse(out.toStdString());
}

Outcome runProgram(const Path& folder, const QString& program, const QStringList& arguments,
                   const QByteArray& input)
{
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    environment.insert("PATH", QFileInfo(VITRINE_PROGRAM).path() + ':' + environment.value("PATH"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start(program, arguments);
    if (!process.waitForStarted()) {
        return {-1, {}, process.errorString()};
    }
    process.write(input);
    process.closeWriteChannel();
    // An event loop, so that a server in this process can answer meanwhile.
    QEventLoop loop;
    QObject::connect(&process, &QProcess::finished, &loop, &QEventLoop::quit);
    loop.exec();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput(), process.readAllStandardError()};
}

Outcome runVitrine(const Path& folder, const QString& arguments, const QByteArray& input)
{
    return runProgram(folder, VITRINE_PROGRAM, QProcess::splitCommand(arguments), input);
}

} // namespace vitrine
