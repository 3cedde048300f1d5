#include "app/io/download.h"
#include "core/sources/built_in_sets.h"
#include "core/storage/safetensors.h"
#include "tests/support/file_server.h"
#include "tests/support/program.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <QCryptographicHash>
#include <QImageReader>
#include <QSignalSpy>

using namespace vitrine;

class CommandLineTest : public Suite {
    Q_OBJECT
    Outcome vitrine(const QString& arguments, const QByteArray& input = {})
    {
        if (!exists(path("shapes"))) {
            writeShapes(path("shapes"));
        }
        return runVitrine(path(""), arguments, input);
    }

    Arrays arraysIn(const char* name) { return SafetensorsFile(path(name)).readAll(); }

private slots:
    void trainsEvaluatesAndPrunesWithoutADisplay()
    {
        const auto trained =
            vitrine(
                "train --preset conv-kan-sparse --data shapes --steps 150 --out a.vitrine --json")
                .json();
        QCOMPARE(trained.at("steps"), 150);
        QVERIFY(trained.at("train_seconds") > 0);
        VERIFY_AT_MOST(0.95, trained.at("test_accuracy"));
        QCOMPARE(vitrine("eval a.vitrine --json").json().at("test_accuracy"),
                 trained.at("test_accuracy"));
        const auto pruned = vitrine("prune a.vitrine --out b.vitrine --json").json();
        VERIFY_AT_MOST(pruned.at("edges"), 200);
        VERIFY_AT_MOST(0.9, pruned.at("test_accuracy"));
        QCOMPARE(vitrine("curves b.vitrine").out.count('\n'),
                 1 + 24 * pruned.at("edges").get<int>());
        QCOMPARE(vitrine("inspect b.vitrine --json").json().at("preset"), "conv-kan-sparse");
        QCOMPARE(vitrine("inspect shapes --json").json().at("rows"), 690);
    }

    void pausedRunResumesToTheSameBitsInAnotherProcess()
    {
        const QString start = "train --preset conv-kan --data shapes --epochs 6 --seed 3 ";
        QCOMPARE(vitrine(start + "--out whole.vitrine").status, 0);
        QCOMPARE(vitrine(start + "--stop-after 17 --out half.vitrine --json").json().at("steps"),
                 17);
        QCOMPARE(
            vitrine("train --resume half.vitrine --out rest.vitrine --json").json().at("steps"),
            30);
        QVERIFY(arraysIn("rest.vitrine") == arraysIn("whole.vitrine"));
    }

    void editScriptIsReplayed()
    {
        vitrine("train --preset conv-kan --data shapes --steps 5 --out a.vitrine");
        const auto result = vitrine(
            "edit a.vitrine --script - --out a.vitrine --json",
            R"([{"do": "remove-node", "layer": 1, "node": 0}, {"do": "train", "steps": 3}])");
        QCOMPARE(result.json().at("widths"), Json({16, 19, 3}));
    }

    void samplesAreWrittenInEachFormat()
    {
        vitrine("train --preset diffusion --data shapes --steps 3 --out d.vitrine");
        QCOMPARE(vitrine("sample d.vitrine --count 7 --out s.npy").status, 0);
        const auto npy = readFile(path("s.npy"));
        QVERIFY(npy.find("'|u1'") != npy.npos && npy.find("(7, 1, 28, 28,)") != npy.npos);
        QCOMPARE(npy.size(), 128U + 7 * 784);
        vitrine(
            "sample d.vitrine --count 6 --out s.PNG --sampler ddpm --sample-steps 20 --every 10");
        QVERIFY(!QImage(path("s.PNG").c_str()).isNull() && exists(path("s-0010.png")));
        vitrine("sample d.vitrine --count 6 --out s.gif --sampler dpm --sample-steps 20 --every 5");
        QCOMPARE(QImageReader(path("s.gif").c_str()).imageCount(), 5);
    }

    void badInputExitsWithTwoAndNamesTheCause_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("cause");
        const QString train = "train --out x.vitrine --preset conv-mlp ";
        QTest::newRow("no data") << train + "--data nowhere" << "nowhere";
        QTest::newRow("two budgets") << train + "--data shapes --steps 1 --epochs 1" << "excludes";
        QTest::newRow("setting") << train + "--data shapes --set lr" << "key=value";
        QTest::newRow("no folder")
            << "train --preset mlp --data shapes --out no/x.vitrine" << "no/x.vitrine";
        QTest::newRow("own data")
            << "train --preset mlp --data shapes --out shapes/t10k-images-idx3-ubyte" << "data";
        QTest::newRow("no run") << "eval none.vitrine" << "none.vitrine";
        QTest::newRow("not a KAN") << "prune m.vitrine --out x.vitrine" << "conv-mlp";
        QTest::newRow("not diffusion") << "sample m.vitrine --out x.png" << "diffusion model";
        QTest::newRow("format") << "sample m.vitrine --out x.jpg" << ".npy";
    }

    void badInputExitsWithTwoAndNamesTheCause()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, cause);
        vitrine("train --preset conv-mlp --data shapes --steps 0 --out m.vitrine");
        const auto outcome = vitrine(arguments);
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.err, cause);
        QCOMPARE(outcome.out, "");
        QVERIFY(!exists(path("x.vitrine")));
    }

    void tableGoesFromInspectToFormula()
    {
        write("plants.csv", plantsCsv());
        const auto columns = vitrine("inspect plants.csv --json").json().at("columns");
        QCOMPARE(columns.at(2).at("kind"), "category");
        QCOMPARE(columns.at(3).at("missing"), 14);
        const auto trained = vitrine("train --preset kan --data plants.csv --target mass --inputs "
                                     "lambda soil --out a.vitrine --json");
        VERIFY_CONTAINS(trained.err, "gaps");
        QVERIFY(trained.json().contains("test_rmse"));
        QCOMPARE(vitrine("refine a.vitrine --grid 7 --train --out b.vitrine").status, 0);
        QCOMPARE(vitrine("symbolic a.vitrine --out b.vitrine").status, 0);
        VERIFY_AT_MOST(0.9,
                       vitrine("eval b.vitrine --data plants.csv --json").json().at("test_r2"));
        std::filesystem::rename(path("plants.csv"), path("moved.csv"));
        QCOMPARE(vitrine("predict b.vitrine --data moved.csv").out.count('\n'), 241);
        const auto formula = vitrine("formula b.vitrine --json").json();
        QCOMPARE(formula.at("variables").at("lambda_"), "lambda");
        VERIFY_CONTAINS(formula.at("formula").get<std::string>(), "lambda_");
        VERIFY_CONTAINS(vitrine("formula a.vitrine --format python").out,
                        "def predict(lambda_, soil):");
        VERIFY_CONTAINS(vitrine("formula b.vitrine --format latex").out, "\\mathrm{mass} = ");
    }

    void discoverPrintsAFormulaAndSavesItsRun()
    {
        const auto found =
            vitrine(
                R"(discover "formula: area = pi*r^2; r = 1..9" --seconds 600 --out d.vitrine --json)")
                .json();
        QCOMPARE(found.at("formula"), "pi*r**2");
        QCOMPARE(found.at("variables"), Json({{"r", "r"}}));
        VERIFY_AT_MOST(0.999999, found.at("test_r2"));
        QVERIFY(found.at("candidates").size() > 1);
        QCOMPARE(vitrine("formula d.vitrine").out, "area = pi*r^2\n");
    }

    void benchReportsTheChosenJobs()
    {
        const auto jobs =
            runVitrine(path(""),
                       "bench --json --no-avx512 --only kan-layer/128x16x20 window/launch")
                .json()["jobs"];
        QCOMPARE(jobs.size(), 3U);
        QVERIFY(jobs[1]["name"] == "kan-layer/128x16x20/grid5" &&
                jobs[1]["share_of_matrix_product"] > 0);
        QVERIFY(jobs[2]["seconds"] > 0 && jobs[2]["peak_bytes"] > 0);
        VERIFY_CONTAINS(runVitrine(path(""), "bench --only nothing").err, "epochs/conv-kan");
    }

    void helpListsEverySetting()
    {
        const auto help = vitrine("train --help");
        QCOMPARE(help.status, 0);
        VERIFY_CONTAINS(help.out, "lambda_coefdiff");
        VERIFY_CONTAINS(help.out, "label_dropout");
    }

    void setIsDownloadedCheckedAndCached()
    {
        const auto files = filesIn(writeShapes(path("served")).source.c_str());
        const FileServer server(files);
        BuiltInSet set{"shapes", "Shapes", path("cache"), {}, "", server.url().toStdString()};
        for (const auto& [name, bytes] : files.asKeyValueRange()) {
            const auto md5 = QCryptographicHash::hash(bytes, QCryptographicHash::Md5);
            set.downloads.push_back({name.toStdString(), md5.toHex().toStdString()});
        }
        for (int time = 0; time < 2; ++time) {
            const Download download(set);
            QSignalSpy finished(&download, &Download::finished);
            QTRY_COMPARE(finished.count(), 1);
            QCOMPARE(finished[0][0].toString(), "");
        }
        QCOMPARE(server.requests(), 4);
        QCOMPARE(vitrine("inspect cache --json").json().at("rows"), 690);
    }

    void damagedOrMissingDownloadIsNotKept()
    {
        const QString name = "train-images-idx3-ubyte.gz";
        for (const auto& [served, cause] :
             {std::pair(name, "MD5"), std::pair(QString("other"), "Not Found")}) {
            const FileServer server({{served, "not the images"}});
            qputenv("VITRINE_MNIST_URL", server.url().toLatin1());
            const auto outcome = vitrine("inspect mnist");
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, name);
            VERIFY_CONTAINS(outcome.err, cause);
            QCOMPARE(findBuiltInSet("mnist").value().missingDownloads().size(), 4U);
        }
    }

    void importedCheckpointSamples()
    {
        write("unet.pth", readFile(fixture("goldens/unet.pth")));
        QCOMPARE(runVitrine(path(""), "import unet.pth --out unet.pth").status, 2);
        QCOMPARE(runVitrine(path(""), "import unet.pth --out u.vitrine --json")
                     .json()
                     .at("steps")
                     .get<int>(),
                 643);
        QCOMPARE(
            runVitrine(path(""), "sample u.vitrine --count 2 --sample-steps 3 --out s.png").status,
            0);
        QVERIFY(!QImage(path("s.png").c_str()).isNull());
    }
};

VITRINE_TEST_MAIN(CommandLineTest)
#include "command_line_test.moc"
