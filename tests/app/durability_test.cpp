#include "app/io/app_folder.h"
#include "core/base/random.h"
#include "core/catalogue/presets.h"
#include "core/run/run_file.h"
#include "tests/support/driver.h"
#include "tests/support/every_preset.h"
#include "tests/support/program.h"
#include "tests/support/shapes.h"
#include "tests/support/tables.h"

#include <QDir>
#include <QProcess>
#include <QScopeGuard>

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace vitrine;

namespace {

QFileInfoList recoveryFiles()
{
    return QDir(appFolder("recovery")).entryInfoList({"*.vitrine"});
}

/// Writes fail past 4 kB, as on a full disk, until the result goes out of scope.
auto fillTheDisk()
{
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{4096, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    return qScopeGuard([usual] { setrlimit(RLIMIT_FSIZE, &usual); });
}

} // namespace

class DurabilityTest : public Suite {
    Q_OBJECT
    RunSpec spec() const { return {"conv-kan", writeShapes(path("shapes"))}; }

    /// Sends the signal to an endless training once it has been autosaved.
    void interruptTraining(int signal) const
    {
        QProcess training;
        training.start(VITRINE_PROGRAM, {"train", "--preset", "conv-kan", "--steps", "100000000",
                                         "--data", asQString(spec().data.source), "--out",
                                         asQString(path("long run.vitrine").string())});
        Driver::waitFor("an autosave", [] { return !recoveryFiles().isEmpty(); });
        QVERIFY(RecoveryFile::abandoned().empty());
        kill(static_cast<pid_t>(training.processId()), signal);
        training.waitForFinished();
    }

private slots:
    void killedTrainingIsOfferedAtTheNextLaunch()
    {
        interruptTraining(SIGKILL);
        {
            Driver undecided;
            undecided.window().resume();
            undecided.answerQuestion(QMessageBox::Cancel);
        }
        Driver ui;
        ui.window().resume();
        ui.answerQuestion(QMessageBox::Open);
        ui.waitUntilIdle();
        QCOMPARE(ui.page().document().title(), "long run");
        QVERIFY(ui.snapshot().record.step > 0 && ui.page().document().hasUnsavedWork());
        QCOMPARE(recoveryFiles().size(), 1);
        ui.tool("Save");
        ui.answerFileDialog(path("kept.vitrine"));
        QTRY_VERIFY(recoveryFiles().isEmpty());
    }

    void killedTrainingResumesFromTheShell()
    {
        interruptTraining(SIGKILL);
        const auto file = recoveryFiles().front().filePath();
        const auto other =
            runVitrine(path(""), "train --preset mlp --data shapes --steps 1 --out other.vitrine");
        VERIFY_CONTAINS(other.err, file);
        runVitrine(path(""), "train --json --steps 1 --out r.vitrine --resume \"" + file + '"')
            .json();
        QVERIFY(recoveryFiles().isEmpty());
    }

    void killedSearchResumesFromTheShell()
    {
        QProcess search;
        // No formula of this size fits, and what is left never looks like noise.
        search.start(VITRINE_PROGRAM,
                     {"discover", "formula: f = sin(9*x*y) + sin(7*x*z) + sin(5*y*z); rows = 400",
                      "--max-size", "6", "--seconds", "1000", "--out",
                      asQString(path("law.vitrine").string())});
        Driver::waitFor("an autosave", [] { return !recoveryFiles().isEmpty(); });
        search.kill();
        search.waitForFinished();
        const auto file = recoveryFiles().front().filePath();
        const auto resumed = runVitrine(
            path(""), "discover --json --seconds 1 --out law.vitrine --resume \"" + file + '"');
        QVERIFY(!resumed.json().at("candidates").empty());
        QVERIFY(recoveryFiles().isEmpty());
    }

    void interruptSavesAndExits()
    {
        interruptTraining(SIGINT);
        QVERIFY(Run(catalogue(), path("long run.vitrine")).record().step > 0);
        QVERIFY(recoveryFiles().isEmpty());
    }

    void windowKeepsUnsavedWorkUntilItIsDiscarded()
    {
        Driver ui;
        ui.openNew(spec());
        ui.tool("Step");
        ui.tool("Step");
        const auto keptSteps = [] {
            const auto files = recoveryFiles();
            return files.isEmpty() ? 0
                                   : readRunFile(files.front().filesystemFilePath()).record.step;
        };
        QTRY_COMPARE(keptSteps(), 2);
        ui.tool("Undo");
        QTRY_COMPARE(keptSteps(), 0);
        ui.menu("Close tab");
        ui.answerQuestion(QMessageBox::Discard);
        QTRY_VERIFY(recoveryFiles().isEmpty());
    }

    void recoveryFileThatWillNotOpenIsLeftAlone()
    {
        create_directories(appFolder("recovery"));
        writeFile(appFolder("recovery") / "1-newer.vitrine", "not for this release");
        {
            Driver ui;
            ui.window().resume();
            ui.answerQuestion(QMessageBox::Open);
            QTRY_VERIFY(ui.message().contains("damaged"));
        }
        QCOMPARE(recoveryFiles().size(), 1);
        Driver ui;
        ui.window().resume();
        ui.answerQuestion(QMessageBox::Discard);
        QVERIFY(recoveryFiles().isEmpty());
    }

    void killsDuringSavesLeaveAWholeFile()
    {
        auto state = Run(catalogue(), spec()).state();
        const auto file = path("run.vitrine");
        writeRunFile(file, state);
        auto random = randomFor(1, Stream::Data);
        for (int trial = 0; trial < 200; ++trial) {
            const auto child = fork();
            if (child == 0) {
                for (;; ++state.record.step) {
                    writeRunFile(file, state);
                }
            }
            QVERIFY(child > 0);
            usleep(random() % 8000);
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            QVERIFY(readRunFile(file).model.arrays == state.model.arrays);
        }
    }

    void fullDiskKeepsTheOldFileAndTheRun()
    {
        Run(catalogue(), spec()).save(path("run.vitrine"));
        const auto old = readFile(path("run.vitrine"));
        Driver ui;
        ui.drop(path("run.vitrine"));
        ui.waitUntilIdle();
        ui.tool("Step");
        {
            const auto full = fillTheDisk();
            ui.tool("Save");
            VERIFY_CONTAINS(ui.message(), "Cannot write");
        }
        QVERIFY(readFile(path("run.vitrine")) == old && ui.page().document().hasUnsavedWork());
        ui.tool("Save");
        QCOMPARE(Run(catalogue(), path("run.vitrine")).record().step, 1);
    }

    void windowGivesTheCommandLinesWeights_data() { addRowForEveryPreset(); }
    void windowGivesTheCommandLinesWeights()
    {
        QFETCH(int, preset);
        const auto wanted = smallRun(preset, path(""));
        Driver ui;
        ui.openNew(wanted);
        ui.page().document().apply(Plan{12});
        ui.train();
        ui.tool("Save");
        ui.answerFileDialog(path("window.vitrine"));
        auto command = fmt::format(
            "train --json --preset {} --data {} --seed {} --steps 12 --out shell.vitrine",
            wanted.preset, wanted.data.source, wanted.seed);
        for (const auto& [key, value] : wanted.settings) {
            command += fmt::format(" --set {}={}", key, value);
        }
        runVitrine(path(""), asQString(command)).json();
        QVERIFY(readRunFile(path("window.vitrine")).model.arrays ==
                readRunFile(path("shell.vitrine")).model.arrays);
    }

    void movedDataIsLocatedAndChangedDataRefused()
    {
        Run(catalogue(), {"mlp", dataAt(write("plants.csv", plantsCsv()))})
            .save(path("run.vitrine"));
        rename(path("plants.csv"), path("moved.csv"));
        Driver ui;
        ui.drop(path("run.vitrine"));
        ui.waitUntilIdle();
        ui.menu("Locate data…");
        ui.answerFileDialog(write("other.csv", plantsCsv(200)));
        VERIFY_CONTAINS(ui.message(), "other.csv");
        ui.menu("Locate data…");
        ui.answerFileDialog(path("moved.csv"));
        ui.tool("Step");
        ui.tool("Undo");
        ui.tool("Step");
        QCOMPARE(ui.snapshot().record.step, 1);
    }

    void tabsComeBack()
    {
        Run(catalogue(), spec()).save(path("run.vitrine"));
        QStringList titles;
        const auto tabsOf = [](Driver& ui) {
            QStringList texts;
            for (int i = 0; i < ui.workspace().count(); ++i) {
                texts.append(ui.workspace().tabText(i));
            }
            return texts;
        };
        {
            Driver ui;
            for (const auto* card :
                 {"Watch digits emerge", "Your own formula", "Judge and align"}) {
                ui.showTab("Start");
                ui.click(card);
            }
            ui.drop(path("run.vitrine"));
            titles = tabsOf(ui);
            ui.drop(write("gone.csv", plantsCsv()));
            ui.waitUntilIdle();
            QVERIFY(ui.window().close());
        }
        remove(path("gone.csv"));
        Driver ui;
        ui.window().resume();
        QCOMPARE(tabsOf(ui), titles);
        QCOMPARE(titles.size(), 5);
    }

    void commaLocaleAndAwkwardPathsChangeNothing()
    {
        QCOMPARE(runProgram(path(""), "localedef", {"-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"})
                     .status,
                 0);
        write("größe 植物/mes données.csv", plantsCsv());
        const auto outputIn = [&](const QString& locale) {
            const QString script =
                "cd 'größe 植物' && locale decimal_point >&2 &&"
                "vitrine train --preset kan --data 'mes données.csv' --set lr=0.015 --steps 5 "
                "--out 'é 1.vitrine' >&2 &&"
                "vitrine predict 'é 1.vitrine' --data 'mes données.csv' &&"
                "vitrine formula 'é 1.vitrine' --format c && vitrine curves 'é 1.vitrine'";
            return runProgram(path(""), "env",
                              {"LOCPATH=" + asQString(path("").string()), "LC_ALL=" + locale, "sh",
                               "-c", script});
        };
        const auto german = outputIn("de_DE.UTF-8");
        QVERIFY2(german.status == 0 && german.err.startsWith(','), qPrintable(german.err));
        QCOMPARE(german.out, outputIn("C").out);
    }
};

VITRINE_TEST_MAIN(DurabilityTest)
#include "durability_test.moc"
