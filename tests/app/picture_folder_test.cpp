#include "core/data/image_set.h"
#include "tests/support/driver.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>

using namespace vitrine;

namespace {

QImage filled(QSize size, const QColor& colour)
{
    QImage image(size, QImage::Format_ARGB32);
    image.fill(colour);
    return image;
}

std::string encoded(const QImage& image, const char* format = "png")
{
    QBuffer buffer;
    QImageWriter(&buffer, format).write(image);
    return buffer.data().toStdString();
}

} // namespace

class PictureFolderTest : public Suite {
    Q_OBJECT

    /// Pictures of mixed sizes, each a little different from the others.
    void writeClass(const std::string& folder, int hue, int count = 15)
    {
        for (int i = 0; i < count; ++i) {
            const auto image = filled({40 + 20 * i, 70}, QColor::fromHsv(hue, 255, 120 + 4 * i));
            write(fmt::format("{}/{}.{}", folder, i, i % 2 == 0 ? "PNG" : "Jpeg"),
                  encoded(image, i % 2 == 0 ? "png" : "jpeg"));
        }
    }

    /// The first pixel of what a picture becomes, as the only one in a test part.
    QColor cornerOf(const std::string& name, const std::string& bytes)
    {
        writeClass(name + "/train", 0);
        write(name + "/test/only.jpg", bytes);
        const auto& pixels = loadImageSet(path(name), {3, 8, 8})->test.pixels;
        return {pixels[0], pixels[64], pixels[128]};
    }

private slots:
    void subfoldersAreClassesAndBadFilesAreListed()
    {
        writeClass("set/all/10", 0);
        writeClass("set/all/9", 240);
        write("set/all/9/broken.png", "not a picture");
        write("set/all/9/.hidden.png", "");
        write("set/notes.txt", "stray");

        const auto whole = readFile(path("set/all/9/13.Jpeg"));
        write("set/all/9/cut.jpg", whole.substr(0, whole.size() - 40));
        const auto set = loadImageSet(path("set"));
        QCOMPARE(set->facts.classes, (std::vector<std::string>{"9", "10"}));
        QVERIFY(set->facts.shape == (ImageShape{3, 32, 32}));
        QCOMPARE(set->train.count() + set->validation.count() + set->test.count(), 30);
        QCOMPARE(set->notes.size(), 2U);
        VERIFY_CONTAINS(set->notes[0], "notes.txt");
        VERIFY_CONTAINS(set->notes[1], "all/9/broken.png");

        VERIFY_CONTAINS(set->notes[1], "cut.jpg (it is cut short)");
        for (int i = 0; i < set->train.count(); ++i) {
            QCOMPARE(set->train.image(i)[0] > 100, set->train.labels[i] == 1);
        }
    }

    void smallGreyPicturesOfOneSizeStayAsTheyAre()
    {
        for (int i = 0; i < 20; ++i) {
            write(fmt::format("grey/{}.png", i),
                  encoded(filled({12, 9}, {10 * i, 10 * i, 10 * i})));
        }
        const auto set = loadImageSet(path("grey"));
        QVERIFY(set->facts.shape == (ImageShape{1, 9, 12}));
        QCOMPARE(set->facts.classCount(), 1);
        QVERIFY(std::ranges::all_of(set->train.pixels, [](int p) { return p % 10 == 0; }));
    }

    void transparencyGetsABackgroundThatShowsTheDrawing()
    {
        for (const QColor ink : {Qt::black, Qt::white}) {
            auto image = filled({40, 40}, Qt::transparent);
            QPainter(&image).fillRect(15, 15, 10, 10, ink);
            QCOMPARE(cornerOf(ink.name().toStdString(), encoded(image)).red(), 255 - ink.red());
        }
    }

    void exifRotationIsApplied()
    {
        auto image = filled({200, 200}, Qt::red);
        QPainter(&image).fillRect(0, 100, 200, 100, Qt::blue);
        auto bytes = encoded(image, "jpeg");
        QVERIFY(cornerOf("plain", bytes).red() > 200);
        // An Exif segment whose one entry is Orientation = 6, a quarter turn clockwise.
        bytes.insert(
            2, QByteArray::fromHex(
                   "ffe10022457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000")
                   .toStdString());
        QVERIFY(cornerOf("turned", bytes).blue() > 200);
    }

    void emptyOrTinyFolderNamesTheCause()
    {
        write("empty/readme.txt", "");
        VERIFY_CONTAINS(errorOf([&] { loadImageSet(path("empty")); }), "no PNG or JPEG");
        writeClass("few", 0, 3);
        VERIFY_CONTAINS(errorOf([&] { loadImageSet(path("few")); }), "has 3 pictures");
    }

    void droppedFolderTrainsAClassifierAndADiffusionModel()
    {
        writeClass("set/red", 0, 30);
        writeClass("set/blue", 240, 30);
        write("set/red/broken.jpg", "not a picture");
        Driver ui;
        ui.drop(path("set"));
        ui.click("Train a KAN live");
        ui.waitUntilIdle();
        QCOMPARE(ui.snapshot().dataTitle, "set");
        QVERIFY(ui.snapshot().record.step > 0);

        ui.openNew({"diffusion", dataAt(path("set")), {{"image_size", "12"}, {"steps", "3"}}});
        VERIFY_CONTAINS(ui.message(), "broken.jpg");
        QTRY_VERIFY(ui.label("Estimate").startsWith("Training will take about"));
        ui.train();
        QVERIFY(ui.snapshot().record.scores.contains("sample_accuracy"));
        QTRY_VERIFY(!ui.find("Estimate").isVisible());
    }

    void otherFolderIsScoredByTheNamesOfItsClasses()
    {
        writeClass("set/red", 0);
        writeClass("set/blue", 240);
        writeClass("set/green", 120);
        writeClass("other/Red", 0, 3);
        writeClass("blues", 240, 1);
        create_directory_symlink(path("blues"), path("other/green"));
        Run run({"mlp", dataAt(path("set"))});
        run.apply(Train{100});
        QCOMPARE(run.model().scoresOn(dataAt(path("other"))).at("test_accuracy"), 0.75);
    }
};

VITRINE_TEST_MAIN(PictureFolderTest)
#include "picture_folder_test.moc"
