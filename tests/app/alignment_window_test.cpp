#include "core/catalogue/presets.h"
#include "tests/support/driver.h"
#include "tests/support/judgements.h"
#include "tests/support/shapes.h"
#include "widgets/alignment/alignment_views.h"
#include "widgets/images/image_grid.h"

using namespace vitrine;

class AlignmentWindowTest : public Suite {
    Q_OBJECT
private:
    ImageGrid& openJudging(Driver& ui) const
    {
        ui.drop(writeShapes(path("shapes")).source);
        ui.click("Judge and align");
        auto& three = ui.find<ImageGrid>("Three images");
        Driver::waitFor("a question", [&] { return !three.images().empty(); });
        return three;
    }

private slots:
    void judgementsAreKeptAtOnceAndCanBeTakenBack()
    {
        {
            Driver ui;
            auto& three = openJudging(ui);
            ui.click("Learn an embedding");
            VERIFY_CONTAINS(ui.message(), "judgements first");
            ui.clickAt(three, three.imageRect(0).center());
            const auto second = three.images();
            ui.press(Qt::Key_2);
            QVERIFY(three.images() != second);
            ui.click("Take back");
            QVERIFY(three.images() == second);
            ui.press(Qt::Key_1);
            QVERIFY(three.images() != second);
            ui.press(Qt::CTRL | Qt::Key_Z);
            QVERIFY(three.images() == second);
            ui.press(Qt::Key_3);
        }
        Driver ui;
        openJudging(ui);
        QCOMPARE(ui.label("Judged"), "Judgements saved: 2");
        ui.click("Import…");
        ui.answerFileDialog(write("bad.txt", "0 1 2\n0 1 99999\n"));
        VERIFY_CONTAINS(ui.message(), "Line 2");
        ui.click("Import…");
        ui.answerFileDialog(write("more.txt", "0 1 2\n3 4 5\n6 7 8\n"));
        ui.click("Export…");
        ui.answerFileDialog(path("all.txt"));
        const auto all = readTriplets(path("all.txt"));
        QCOMPARE(all.size(), 5U);
        QCOMPARE(all.back(), (Triplet{6, 7, 8}));

        ui.click("Learn an embedding");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().record.scores.at("train_agreement"), 1.0);
        QTRY_VERIFY(ui.find<ListTable>("Neighbours").topLevelItemCount() > 0);
        QVERIFY(!ui.find<ListTable>("Neighbours").topLevelItem(0)->icon(0).isNull());
    }

    void featuresFromAFileAreAlignedShownAndExported()
    {
        const auto world = makeJudgedWorld();
        Features features{world.features};
        for (int i = 0; i < world.features.rows; ++i) {
            features.names.push_back(fmt::format("<b>thing {}", i));
        }
        writeFeatures(path("f.csv"), features);
        Driver ui;
        openJudging(ui);
        ui.type("Judgements", asQString(write("t.txt", tripletsText(world.triplets)).string()));
        ui.type("Features", asQString(path("f.csv").string()));
        ui.click("Align the features");
        ui.waitUntilIdle();
        QTRY_VERIFY(ui.label("Agreement now").startsWith("Now: 9"));
        VERIFY_CONTAINS(ui.label("Agreement bounds"), "Chance is 33.33%");
        auto& map = ui.find<ItemScatter>("Map now");
        ui.clickAt(map, map.positionOf(17));
        QTRY_COMPARE(ui.find<QComboBox>("Item").currentText(), "<b>thing 17");
        QCOMPARE(ui.find<ListTable>("Neighbours").topLevelItemCount(), 10);
        ui.type("Item", "<b>thing 5");
        QCOMPARE(ui.page().findChild<NeighboursView*>()->chosen(), 5);
        ui.showTab("Disagreements");
        QTRY_VERIFY(ui.find<ListTable>("Disagreements").topLevelItemCount() > 0);
        for (const char* name : {"aligned.npy", "aligned.csv"}) {
            ui.click("Export features…");
            ui.answerFileDialog(path(name));
            std::vector<std::string> notes;
            QCOMPARE(readFeatures(path(name), notes).values.rows, world.features.rows);
        }
    }

    void savedClassifierIsFineTunedOnFilesOfJudgements()
    {
        Driver ui;
        openJudging(ui);
        Run(catalogue(), {"conv-mlp", dataAt(path("shapes"))}).save(path("classifier.vitrine"));
        const auto judged = write("t.txt", "0 1 2\n3 4 5\n6 7 8\n1 4 7\n2 5 8\n0 3 6\n");
        ui.type("Judgements", asQString(judged.string()));
        ui.type("Test judgements", asQString(write("test.txt", "0 4 8\n2 4 6\n").string()));
        ui.type("Classifier run", asQString(path("classifier.vitrine").string()));
        ui.click("Fine-tune the classifier");
        Driver::waitFor("steps", [&] { return ui.snapshot().record.step > 0; });
        QCOMPARE(ui.snapshot().spec.settings.at("model"), path("classifier.vitrine").string());
        ui.showTab("Disagreements");
        QCOMPARE(ui.snapshot().spec.settings.at("test"), path("test.txt").string());
        VERIFY_AT_MOST(ui.find<ListTable>("Disagreements").topLevelItemCount(), 2);
    }

    void cardFineTunesAClassifierWithBothScoresLive()
    {
        Driver ui;
        ui.drop(writeShapes(path("shapes")).source);
        ui.click("Align a classifier");
        ui.waitUntilIdle();
        const auto& agreement = ui.snapshot().record.metrics.at("test_agreement").points();
        VERIFY_AT_MOST(agreement.front().value, agreement.back().value);
        VERIFY_CONTAINS(ui.label("Scores"), "Test accuracy");
        QCOMPARE(ui.find<Plot>("Score plot").content().series.size(), 3U);
    }
};

VITRINE_TEST_MAIN(AlignmentWindowTest)
#include "alignment_window_test.moc"
