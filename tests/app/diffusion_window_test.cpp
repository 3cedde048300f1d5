#include "tests/support/driver.h"
#include "tests/support/shapes.h"
#include "widgets/common/plot.h"
#include "widgets/diffusion/denoise_view.h"

#include "tests/support/tables.h"
#include "widgets/diffusion/unet_view.h"

#include <QImageReader>
#include <QLineEdit>

using namespace vitrine;

namespace {

DenoiseView& openDigits(Driver& ui)
{
    ui.click("Watch digits emerge");
    ui.waitUntilIdle();
    return *ui.page().findChild<DenoiseView*>();
}

double darkShare(const Images& images)
{
    return 1.0 * std::ranges::count_if(images.pixels, [](int p) { return p < 20; }) /
           std::ssize(images.pixels);
}

} // namespace

class DiffusionWindowTest : public Suite {
    Q_OBJECT
private slots:
    void digitsEmergeFromNoiseAfterOneClick()
    {
        Driver ui;
        const auto& view = openDigits(ui);
        QCOMPARE(view.frames().size(), 11U);
        QCOMPARE(view.frames()[1].step, 10);
        QVERIFY(darkShare(view.frames().front().noisy) < 0.3);
        QVERIFY(darkShare(view.frames().back().noisy) > 0.7);
        QTRY_VERIFY_WITH_TIMEOUT(ui.label("Denoising caption") == "Step 100 of 100", 30000);
        const auto& grid = ui.find<ImageGrid>("Samples");
        QCOMPARE(grid.captions().join(""), "0123456789012345678901234");
        QCOMPARE(grid.imageRect(5).left(), grid.imageRect(0).left());
        QVERIFY(file_size(Path(VITRINE_SOURCE_DIR) / "resources/models/digits.vitrine") <
                2'000'000);
    }

    void scrubberPlaysPausesAndSeeks()
    {
        Driver ui;
        const auto& view = openDigits(ui);
        auto& slider = ui.find("Denoising");
        ui.press(slider, Qt::Key_Home);
        ui.press(slider, Qt::Key_Right);
        VERIFY_CONTAINS(ui.label("Denoising caption"), "Step 10 of 100");
        ui.click("Play Denoising");
        QTRY_VERIFY(view.position() > 1);
        ui.click("Play Denoising");
        QVERIFY(!view.findChild<Scrubber*>()->isPlaying());

        auto& grid = ui.find<ImageGrid>("Samples");
        ui.clickAt(grid, grid.imageRect(7).center());
        auto& strip = ui.find<ImageGrid>("Filmstrip");
        ui.clickAt(strip, strip.imageRect(9).center());
        QCOMPARE(view.position(), 9);
        QCOMPARE(strip.images()[9], grid.images()[7]);
    }

    void sliderIsDraggedFromNoiseToDigits()
    {
        Driver ui;
        const auto& view = openDigits(ui);
        auto& slider = ui.find("Denoising");
        ui.press(slider, Qt::Key_Home);
        const int middle = slider.height() / 2;
        ui.drag(slider, QPoint(5, middle), QPoint(slider.width() - 1, middle));
        QCOMPARE(view.position(), 10);
    }

    void guidanceChangesWhatTheFastSamplerDraws()
    {
        Driver ui;
        const auto& view = openDigits(ui);
        ui.choose("Sampler", "DPM-Solver++ 2M");
        ui.type("Sampler steps", "4");
        ui.click("Keep seed");
        const auto drawnWith = [&](const char* guidance) {
            ui.type("Guidance", guidance);
            ui.press(Qt::CTRL | Qt::Key_G);
            ui.waitUntilIdle();
            return view.frames().back().noisy.pixels;
        };
        const auto plain = drawnWith("1");
        QCOMPARE(view.frames().back().step, 4);
        QVERIFY(drawnWith("4") != plain);
    }

    void referenceCardSaysHowLongItWouldTake()
    {
        Driver ui;
        ui.drop(writeShapes(path("shapes"), 1, 8).source);
        ui.click("The reference U-Net");
        Driver::waitFor("the estimate", [&] { return ui.find("Estimate").isVisible(); });
        VERIFY_CONTAINS(ui.label("Estimate"), "Training will take about");
        QCOMPARE(ui.snapshot().record.step, 0);
    }

    void userPicksClassesSamplerAndFrameGap()
    {
        Driver ui;
        const auto& view = openDigits(ui);
        ui.click("None");
        ui.click("Generate");
        VERIFY_CONTAINS(ui.message(), "at least one");
        auto& classes = ui.find<QListWidget>("Classes");
        for (const int row : {3, 8}) {
            const auto line = classes.visualItemRect(classes.item(row));
            ui.clickAt(*classes.viewport(), QPoint(line.left() + 9, line.center().y()));
        }
        ui.choose("Sampler", "DDIM");
        ui.type("Sampler steps", "12");
        ui.type("Frame gap", "5");
        ui.click("Keep seed");
        ui.click("Generate");
        ui.waitUntilIdle();
        QCOMPARE(view.frames().size(), 4U);
        VERIFY_CONTAINS(ui.find<ImageGrid>("Samples").captions().join(""), "38383838");

        const auto first = view.frames().back().noisy.pixels;
        ui.click("Generate");
        ui.waitUntilIdle();
        QVERIFY(view.frames().back().noisy.pixels == first);
        ui.click("Keep seed");
        ui.click("Generate");
        ui.waitUntilIdle();
        QVERIFY(view.frames().back().noisy.pixels != first);
    }

    void samplesAreExportedAndBrightened()
    {
        Driver ui;
        openDigits(ui);
        for (const char* name : {"s.png", "s.gif", "s.npy", "s.frames"}) {
            ui.click("Export…");
            ui.answerFileDialog(path(name));
            VERIFY_CONTAINS(ui.message(), "Saved");
        }
        QCOMPARE(QImageReader(path("s.gif").c_str()).imageCount(), 11);
        QVERIFY(exists(path("s.frames/step-0050.png")));
        ui.press(ui.find("Denoising"), Qt::Key_Home);
        const auto dim = ui.find<ImageGrid>("Samples").images().front();
        ui.press(ui.find("Brightness"), Qt::Key_End);
        QVERIFY(ui.find<ImageGrid>("Samples").images().front() != dim);
    }

    void selectedBlockShowsItsMapsAtTheCurrentStep()
    {
        Driver ui;
        openDigits(ui);
        ui.showTab("U-Net");
        auto& diagram = ui.find<UnetDiagram>("U-Net diagram");
        const auto& maps = ui.find<ImageGrid>("Feature maps");
        ui.press(ui.find("Denoising"), Qt::Key_End);
        QTRY_COMPARE(maps.images().size(), 1U);
        ui.clickAt(diagram, diagram.blockRect(2).center());
        QCOMPARE(diagram.accessibleDescription(), "down2  64 × 7 × 7");
        QCOMPARE(maps.images().size(), 64U);
        const auto late = maps.images();
        ui.press(ui.find("Denoising"), Qt::Key_Home);
        QTRY_VERIFY(maps.images() != late);
        ui.press(diagram, Qt::Key_Up);
        QCOMPARE(maps.images().front().size(), QSize(14, 14));
    }

    void scheduleIsDraftedJudgedAndUsed()
    {
        Driver ui;
        ui.openNew({"diffusion", writeShapes(path("shapes"))});
        ui.showTab("Schedule");
        const auto& strip = ui.find<ImageGrid>("Forward process");
        QTRY_COMPARE(strip.captions().value(10), "999");
        VERIFY_CONTAINS(ui.label("Schedule verdict"), "is noise");
        for (const auto& [key, text] : {std::pair("timesteps", "100"), {"beta_end", "0.01"}}) {
            ui.type(*ui.find("Draft schedule").findChild<QLineEdit*>(key), text);
        }
        VERIFY_CONTAINS(ui.label("Schedule verdict"), "0.6, so the last step is not noise");
        QCOMPARE(ui.find<Plot>("Beta plot").content().series[0].y.back(), 0.01);
        QTRY_COMPARE(strip.captions().value(10), "99");
        QCOMPARE(ui.snapshot().spec.settings.at("timesteps"), "1000");
        ui.click("Use this schedule");
        QCOMPARE(ui.snapshot().spec.settings.at("timesteps"), "100");
        QCOMPARE(ui.snapshot().spec.settings.at("schedule"), "linear");
    }

    void lossByNoiseAndNearestImagesFollowTheRun()
    {
        Driver ui;
        ui.openNew({"diffusion", writeShapes(path("shapes")), {{"steps", "20"}, {"batch", "8"}}});
        ui.showTab("Loss by noise");
        const auto& series = ui.find<Plot>("Loss by noise").content().series;
        QTRY_VERIFY(!series.empty());
        const auto untrained = series[0].y;
        QCOMPARE(untrained.size(), 10U);
        ui.train();
        QTRY_VERIFY(series[0].y.back() < untrained.back());
        QVERIFY(!ui.find<Plot>("Score plot").content().series.empty());
        ui.showTab("Copying");
        const auto& nearest = ui.find<ImageGrid>("Nearest training images");
        QTRY_COMPARE(nearest.images().size(), 25U);
        QVERIFY(nearest.captions().front().toDouble() > 0);
    }

    void experimentSetsItsRunsSideBySide_data()
    {
        QTest::addColumn<QString>("card");
        QTest::addColumn<QString>("run");
        QTest::newRow("steps") << "How many steps?" << "10 steps";
        QTest::newRow("schedule") << "A schedule that fails" << "β to 0.01";
        QTest::newRow("time") << "Does time matter?" << "Without time";
    }

    void experimentSetsItsRunsSideBySide()
    {
        QFETCH(QString, card);
        QFETCH(QString, run);
        Driver ui;
        writeShapes(path("shapes"), 1, 8);
        ui.drop(path("shapes"));
        ui.click(card);
        const auto& grid = ui.find<ImageGrid>("Samples of " + run);
        Driver::waitFor("samples", [&] { return grid.images().size() == 25; });
        const auto dim = grid.images();
        ui.press(ui.find("Brightness"), Qt::Key_End);
        QVERIFY(grid.images() != dim);
    }

    void pyTorchCheckpointOpensAsARun()
    {
        Driver ui;
        ui.drop(fixture("goldens/unet.pth"));
        Driver::waitFor("the run", [&] { return ui.page().document().snapshot() != nullptr; });
        QCOMPARE(ui.snapshot().spec.preset, "diffusion-reference");
        const auto& grid = ui.find<ImageGrid>("Samples");
        Driver::waitFor("the first frame", [&] { return grid.images().size() == 25; });
    }

    void fixedNoiseGridFollowsTrainingAndGenerateWorksMeanwhile()
    {
        Driver ui;
        ui.openNew({"diffusion",
                    writeShapes(path("shapes")),
                    {{"channels", "16,16"}, {"steps", "1000000"}}});
        const auto& grid = ui.find<ImageGrid>("Training samples");
        const auto untrained = grid.images();
        QCOMPARE(untrained.size(), 25U);
        ui.tool("Train");
        Driver::waitFor("a new preview", [&] { return grid.images() != untrained; });
        QVERIFY(!ui.find<Plot>("Loss plot").content().series.empty());
        ui.press(ui.find("Training time"), Qt::Key_Home);
        QVERIFY(grid.images() == untrained);

        ui.click("Generate");
        const auto* view = ui.page().findChild<DenoiseView*>();
        Driver::waitFor("the last frame", [&] { return view->frames().size() == 11; });
        QVERIFY(view->isVisible() && ui.page().document().isQueued());
    }
};

VITRINE_TEST_MAIN(DiffusionWindowTest)
#include "diffusion_window_test.moc"
