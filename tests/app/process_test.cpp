#include "app/io/app_folder.h"
#include "core/catalogue/presets.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/tables.h"

#include <QDir>
#include <QProcess>
#include <QToolButton>

#include <csignal>

using namespace vitrine;
namespace fs = std::filesystem;

/// How the program meets its streams, its signals and the files that it replaces.
class ProcessTest : public Suite {
    Q_OBJECT
    const QString m_train = "vitrine train --preset mlp --data plants.csv --steps 3 --json";

    /// Descriptor 5 of the script is a pipe whose reader has gone.
    Outcome shell(const QString& script) const
    {
        write("plants.csv", plantsCsv());
        return runProgram(path(""), "bash", {"-c", "exec 5> >(:); wait $!; " + script});
    }

    static constexpr std::int64_t manySteps = maxSteps / 10;

    RunSpec endlessTraining() const
    {
        return {"mlp", dataAt(write("few.csv", plantsCsv(60))), {{"steps", "1000000000"}}};
    }

    /// A run that seems to have trained for days, so that each fold of its cross-validation would.
    Path saveBeforeEndlessCrossValidation(int stepsLeft) const
    {
        auto state = Run(catalogue(), endlessTraining()).state();
        state.record.step = manySteps;
        Run run(catalogue(), state, {}, "Opened");
        run.apply(Plan{stepsLeft});
        run.save(path("start.vitrine"));
        return path("start.vitrine");
    }

    static void addRowForEachBrokenStream()
    {
        QTest::addColumn<QString>("redirection");
        QTest::newRow("closed") << ">&-";
        QTest::newRow("full") << ">/dev/full";
        QTest::newRow("closed pipe") << ">&5";
    }

    void start(QProcess& process, const QString& arguments) const
    {
        process.setWorkingDirectory(asQString(path("").string()));
        process.start(VITRINE_PROGRAM, QProcess::splitCommand(arguments));
    }

    static void waitForMessage(QProcess& process)
    {
        process.setReadChannel(QProcess::StandardError);
        QVERIFY(process.waitForReadyRead(120'000));
    }

    static void interrupt(QProcess& process)
    {
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(QString(process.readAllStandardError()), "Interrupted.");
    }

private slots:
    void brokenStandardErrorCostsOnlyTheMessages_data() { addRowForEachBrokenStream(); }
    void brokenStandardErrorCostsOnlyTheMessages()
    {
        QFETCH(QString, redirection);
        const auto broken = " 2" + redirection;
        QCOMPARE(shell(m_train + " --out run.vitrine" + broken).json().at("steps"), 3);
        write("script.json", R"([{"do": "set", "key": "lr", "value": "0.5"}])");
        QCOMPARE(
            shell("vitrine edit run.vitrine --script script.json --out e.vitrine" + broken).status,
            0);
        QCOMPARE(Run(catalogue(), path("e.vitrine")).spec().settings.at("lr"), "0.5");
        QCOMPARE(shell("vitrine eval absent.vitrine" + broken).status, 2);
    }

    void brokenStandardOutputFailsButTheRunIsSaved_data() { addRowForEachBrokenStream(); }
    void brokenStandardOutputFailsButTheRunIsSaved()
    {
        QFETCH(QString, redirection);
        for (const QString& command :
             QStringList{m_train + " --out run.vitrine", "vitrine --version",
                         "vitrine predict run.vitrine --data plants.csv"}) {
            const auto outcome = shell(command + ' ' + redirection);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "Cannot write to standard output");
        }
        QCOMPARE(Run(catalogue(), path("run.vitrine")).record().step, 3);
    }

    void noFileTakesAClosedStreamsDescriptor()
    {
        write("plants.csv", plantsCsv());
        QProcess training;
        training.setWorkingDirectory(asQString(path("").string()));
        training.start("bash", {"-c",
                                "exec \"$0\" train --preset mlp --data plants.csv --seconds 1000 "
                                "--out r.vitrine <&- >&- 2>&-",
                                VITRINE_PROGRAM});
        Driver::waitFor("an autosave", [] {
            return !QDir(appFolder("recovery")).entryList({"*.vitrine"}).isEmpty();
        });
        for (const int stream : {0, 1, 2}) {
            QCOMPARE(fs::read_symlink(fmt::format("/proc/{}/fd/{}", training.processId(), stream)),
                     "/dev/null");
        }
        training.terminate();
        QVERIFY(training.waitForFinished());
        QVERIFY(Run(catalogue(), path("r.vitrine")).record().step > 0);
    }

    void interruptDuringCrossValidationSavesTheStepsBefore()
    {
        saveBeforeEndlessCrossValidation(3);
        QProcess training;
        start(training, "train --resume start.vitrine --out run.vitrine");
        // Nothing shows that it has got there, but for the CPU time that it has used.
        Driver::waitFor("three seconds of work", [&] {
            std::int64_t nanoseconds = 0;
            openFile(fmt::format("/proc/{}/schedstat", training.processId())) >> nanoseconds;
            return nanoseconds > 3'000'000'000;
        });
        interrupt(training);
        QCOMPARE(Run(catalogue(), path("run.vitrine")).record().step, manySteps + 2);
    }

    void interruptEndsAnEditAndWritesNothing()
    {
        Run(catalogue(), endlessTraining()).save(path("run.vitrine"));
        write("script.json", R"([{"do": "reset"}, {"do": "train"}])");
        QProcess editing;
        start(editing, "edit run.vitrine --script script.json --out edited.vitrine");
        waitForMessage(editing);
        interrupt(editing);
        QVERIFY(!exists(path("edited.vitrine")));
    }

    void pauseAnswersDuringCrossValidation()
    {
        Driver ui;
        ui.drop(saveBeforeEndlessCrossValidation(1));
        ui.waitUntilIdle();
        // The Driver's own click would wait for the worker, which is to stay busy.
        const auto press = [&](const QString& text) {
            QToolButton* found = nullptr;
            Driver::waitFor(text, [&] {
                for (auto* button : ui.window().findChildren<QToolButton*>()) {
                    found = button->text() == text && button->isVisible() ? button : found;
                }
                return found != nullptr;
            });
            QTest::mouseClick(found, Qt::LeftButton);
        };
        press("Resume");
        press("Pause");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().record.step, manySteps);
        QVERIFY(ui.snapshot().record.stretch.isUnderWay());
    }

    void readOnlyFileIsNotReplaced()
    {
        shell(m_train + " --out run.vitrine").json();
        const auto before = readFile(path("run.vitrine"));
        fs::permissions(path("run.vitrine"), fs::perms::owner_read);
        const auto outcome = shell(m_train + " --seed 1 --out run.vitrine");
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, "run.vitrine: it is read-only");
        QVERIFY(readFile(path("run.vitrine")) == before);
    }

    void noLibraryIsLoadedFromTheCurrentFolder()
    {
        for (const char* name : {"libz.so.1", "libQt6Core.so.6", "libm.so.6"}) {
            write(name, "not a library");
        }
        QCOMPARE(runVitrine(path(""), "--version").status, 0);
    }
};

VITRINE_TEST_MAIN(ProcessTest)
#include "process_test.moc"
