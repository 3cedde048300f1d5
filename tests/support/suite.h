#pragma once

#include "core/storage/files.h"

#include <QTemporaryDir>
#include <QTest>

/// Fails with both texts unless the first contains the second.
#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString verifiedText = vitrine::asQString(text);                                     \
        QVERIFY2(verifiedText.contains(part),                                                      \
                 qPrintable('"' + verifiedText + "\" lacks \"" + (part) + '"'));                   \
    } while (false)

/// Fails with both values unless the first is at most the second. NaN fails.
#define VERIFY_AT_MOST(value, limit)                                                               \
    do {                                                                                           \
        const double verifiedValue = (value);                                                      \
        const double verifiedLimit = (limit);                                                      \
        QVERIFY2(                                                                                  \
            verifiedValue <= verifiedLimit,                                                        \
            qPrintable(QString(#value " is %1, over %2").arg(verifiedValue).arg(verifiedLimit)));  \
    } while (false)

#define VITRINE_TEST_MAIN(Class)                                                                   \
    int main(int argc, char** argv)                                                                \
    {                                                                                              \
        return vitrine::runSuite(argc, argv, [] { return new (Class); });                          \
    }

namespace vitrine {

/// Gives each test an empty folder, which also holds its settings and caches, and makes Qt's
/// warnings fail it.
class Suite : public QObject {
    Q_OBJECT
protected:
    Path path(const std::string& name) const;
    /// Writes a file in the test's folder.
    Path write(const std::string& name, std::string_view bytes) const;

private slots:
    void init();

private:
    std::unique_ptr<QTemporaryDir> m_folder;
};

/// The message of the Error that `action` throws, or nothing if it throws none.
QString errorOf(const std::function<void()>& action);

inline QString asQString(const QString& text)
{
    return text;
}
inline QString asQString(const std::string& text)
{
    return QString::fromStdString(text);
}

int runSuite(int argc, char** argv, const std::function<Suite*()>& make);

} // namespace vitrine
