#include "core/catalogue/presets.h"
#include "core/run/replay.h"
#include "core/run/run_file.h"
#include "tests/support/program.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

using namespace vitrine;

class ThreadCountTest : public Suite {
    Q_OBJECT

    /// Runs `vitrine`, and gives the run that it saved as `name`.
    RunState saved(const QString& name, const QString& arguments) const
    {
        runVitrine(path(""), arguments + " --json --out " + name + ".vitrine").json();
        return readRunFile(path(name.toStdString() + ".vitrine"));
    }

private slots:
    void resumedRunUsesItsOwnCountUnlessTold_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<int>("threads");
        for (const int threads : {1, 3}) {
            QTest::addRow("classifier on %d", threads) << "conv-kan" << threads;
            QTest::addRow("diffusion on %d", threads)
                << "diffusion --set channels=16 conditional=false" << threads;
        }
    }

    void resumedRunUsesItsOwnCountUnlessTold()
    {
        QFETCH(QString, model);
        QFETCH(int, threads);
        writeShapes(path("shapes"));
        const auto train = QString("train --data shapes --steps 6 --threads %1 --preset %2")
                               .arg(threads)
                               .arg(model);
        const auto whole = saved("whole", train);
        QCOMPARE(saved("half", train + " --stop-after 3").journal.threads, threads);

        const auto resumed = saved("resumed", "train --resume half.vitrine");
        QCOMPARE(resumed.journal.threads, threads);
        QVERIFY(resumed.model.arrays == whole.model.arrays);

        const auto told = saved("told", "train --resume half.vitrine --threads 2");
        QCOMPARE(told.journal.threads, 2);
        QVERIFY(told.model.arrays != whole.model.arrays);
    }

    void replayUsesTheRunsCountAndLeavesTheCallersAlone()
    {
        writeShapes(path("shapes"));
        const int usual = threadCount();
        const auto first = saved(
            "first",
            QString("train --preset conv-kan --data shapes --steps 6 --threads %1").arg(usual + 1));
        const Run run(catalogue(), path("first.vitrine"));
        VERIFY_CONTAINS(replayScript(run), QString("--threads %1 ").arg(usual + 1));
        Arrays replayed;
        replay(run, 1, {}, [&](const Run& again) { replayed = again.state().model.arrays; });
        QVERIFY(replayed == first.model.arrays);
        QCOMPARE(threadCount(), usual);
    }

    void runWithoutACountTakesTheMachines()
    {
        auto state = Run(catalogue(), {"mlp", writeShapes(path("shapes"))}).state();
        state.journal.threads = 0;
        Run run(catalogue(), state, Device::Cpu, "Opened");
        run.step();
        QCOMPARE(run.journal().threads, threadCount());

        state.journal.threads = maxThreads + 1;
        writeRunFile(path("bad.vitrine"), state);
        VERIFY_CONTAINS(errorOf([&] { readRunFile(path("bad.vitrine")); }), "thread count");
    }
};

VITRINE_TEST_MAIN(ThreadCountTest)
#include "thread_count_test.moc"
