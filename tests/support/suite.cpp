#include "tests/support/suite.h"

#include "app/window/launch.h"
#include "core/base/compute.h"
#include "core/base/error.h"
#include "core/nn/device.h"

#include <QApplication>
#include <QSettings>

namespace vitrine {

void Suite::init()
{
    m_folder = std::make_unique<QTemporaryDir>();
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
        qputenv(variable, m_folder->filePath(variable).toLocal8Bit());
    }
    // Nothing listens here, so no test can reach beyond this machine.
    qputenv("VITRINE_MNIST_URL", "http://127.0.0.1:1");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder->path());
    QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support)"));
}

Path Suite::path(const std::string& name) const
{
    return Path(m_folder->path().toStdString()) / name;
}

Path Suite::write(const std::string& name, std::string_view bytes) const
{
    create_directories(path(name).parent_path());
    writeFile(path(name), bytes);
    return path(name);
}

QString errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

int runSuite(int argc, char** argv, const std::function<Suite*()>& make)
{
    const QTemporaryDir runtime;
    qputenv("XDG_RUNTIME_DIR", runtime.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM",
            qEnvironmentVariable("VITRINE_TEST_PLATFORM", "offscreen").toLatin1());
    const QApplication application(argc, argv);
    setUpApplication();
    prepareThread();
    const std::unique_ptr<Suite> suite(make());
    return QTest::qExec(suite.get(), argc, argv);
}

} // namespace vitrine
