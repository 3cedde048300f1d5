#include "app/io/app_folder.h"
#include "app/window/judge_page.h"
#include "core/alignment/aligned_items.h"
#include "core/alignment/judgement_book.h"
#include "core/catalogue/presets.h"
#include "core/sources/image_source.h"
#include "core/sources/picture_folder.h"
#include "tests/support/driver.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QtEndian>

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

/// With an eXIf chunk whose one entry is the orientation, before the pixels or after them.
std::string withOrientation(std::string png, int orientation, bool atEnd = false)
{
    const auto word = [](std::uint32_t value) {
        return std::string(bytesOf(std::vector{qToBigEndian(value)}));
    };
    const auto exif = QByteArray::fromHex("4d4d002a00000008 0001 0112000300000001 000" +
                                          QByteArray::number(orientation) + "0000 00000000");
    const auto chunk = "eXIf" + exif.toStdString();
    return png.insert(atEnd ? png.size() - 12 : 33,
                      word(exif.size()) + chunk + word(checksum(chunk)));
}

/// 8 × 8, with 16 bits a sample.
QImage deep(int level, QImage::Format format = QImage::Format_Grayscale16)
{
    QImage image(8, 8, format);
    if (format == QImage::Format_Grayscale16) {
        image.fill(static_cast<uint>(level));
    } else {
        image.fill(QColor::fromRgba64(level, level, level));
    }
    return image;
}

/// Of each picture, in the order of the files.
std::vector<int> lastPixelsOf(const Images& images)
{
    std::vector<int> pixels(images.count());
    for (int i = 0; i < images.count(); ++i) {
        pixels[i] = images.image(i).back();
    }
    return pixels;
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

    PictureFolder::Contents read(const std::string& folder, ImageShape shape = {0, 0, 0})
    {
        return PictureFolder(path(folder)).read(shape, {});
    }

    /// The folder "set", of turned and dim 16-bit pictures in two classes, as 0.1 read it.
    std::shared_ptr<const ImageSet> writeFirstReleaseSet()
    {
        for (int i = 0; i < 30; ++i) {
            QImage image(24, 24, QImage::Format_Grayscale16);
            image.fill(static_cast<uint>(257 * i));
            image.bits()[1] = 40;
            write(fmt::format("set/{}/{}.png", i % 2, i), withOrientation(encoded(image), 3));
        }
        return loadImageSet(path("set"), {0, 0, 0}, {65535, true});
    }

    static Path writeBook(const std::shared_ptr<const ImageSet>& images)
    {
        JudgementBook book(appFolder("judgements"), images);
        for (int i = 0; i < 40; ++i) {
            book.answer(i % 3);
        }
        return book.file();
    }

    static bool shows(const Run& run, const ImageSet& images)
    {
        const auto items = run.facet<AlignedItems>().map().items;
        return !items.empty() && std::ranges::all_of(items, [&](const Item& item) {
            return item.image.pixels == images.items(std::array{item.index}).pixels;
        });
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

    void pngIsTurnedAsItsExifSays()
    {
        QImage stored(3, 2, QImage::Format_Grayscale8);
        for (int i = 0; i < 6; ++i) {
            stored.scanLine(i / 3)[i % 3] = i + 1;
        }
        const std::vector<std::vector<std::uint8_t>> shown{
            {1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
            {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
        for (int orientation = 1; orientation <= 8; ++orientation) {
            for (const bool atEnd : {false, true}) {
                write("set/only.png", withOrientation(encoded(stored), orientation, atEnd));
                const auto images = read("set").train;
                QCOMPARE(images.shape.width, orientation <= 4 ? 3 : 2);
                QCOMPARE(images.pixels, shown[orientation - 1]);
            }
        }
    }

    void photographsOf48MegapixelsAreRead()
    {
        QImage photograph(8000, 6000, QImage::Format_Grayscale8);
        photograph.fill(200);
        write("set/a.jpg", encoded(photograph, "jpeg"));
        write("set/b.png", encoded(photograph));
        QCOMPARE(lastPixelsOf(read("set").train), (std::vector{200, 200}));

        QImage vast(16'000, 16'000, QImage::Format_Mono);
        vast.fill(0);
        write("set/c.png", encoded(vast));
        VERIFY_CONTAINS(read("set").notes.at(0), "c.png (it has more than 250 megapixels)");
    }

    void deepPicturesShareOneWhite()
    {
        auto withHotPixel = deep(2048);
        reinterpret_cast<quint16*>(withHotPixel.bits())[9] = UINT16_MAX;
        write("set/a.png", encoded(deep(4095)));
        write("set/b.png", encoded(deep(1024, QImage::Format_RGBA64)));
        write("set/c.png", encoded(withHotPixel));
        write("set/d.png", encoded(filled({8, 8}, {9, 9, 9})));
        QCOMPARE(lastPixelsOf(read("set").train), (std::vector{255, 64, 128, 9}));
        VERIFY_CONTAINS(read("set").notes.at(0), "4095 is white");

        write("set/e.png", encoded(deep(257 * 200)));
        QCOMPARE(lastPixelsOf(read("set").train), (std::vector{16, 4, 8, 9, 200}));
        QVERIFY(read("set").notes.empty());
    }

    void runReadsOtherFoldersAsItReadItsOwn()
    {
        for (int i = 0; i < 20; ++i) {
            write(fmt::format("set/{}.png", i), encoded(deep(200 * i)));
        }
        write("dim/a.png", encoded(deep(1024)));
        const auto saved = ImageSource(dataAt(path("set")), 0, nullptr).describe();
        const ImageSource reopened(dataAt(path("set")), 0, &saved);
        QVERIFY(reopened.isAvailable());
        QCOMPARE(lastPixelsOf(reopened.otherTestImages(dataAt(path("dim")))), std::vector{64});
    }

    void runOfTheFirstReleaseFindsItsPicturesAsTheyWere()
    {
        for (int i = 0; i < 20; ++i) {
            auto image = deep(257 * i);
            image.bits()[1] = 40;
            write(fmt::format("plain/{}.png", i),
                  encoded(image.convertToFormat(QImage::Format_RGB32)));
            write(fmt::format("set/{}.png", i), withOrientation(encoded(image), 3));
        }
        auto saved = ImageSource(dataAt(path("plain")), 0, nullptr).describe();
        QVERIFY(!ImageSource(dataAt(path("set")), 0, &saved).isAvailable());
        saved.erase("reading");
        const auto again = ImageSource(dataAt(path("set")), 0, &saved).describe();
        QVERIFY(ImageSource(dataAt(path("set")), 0, &again).isAvailable());
    }

    void alignmentRunKeepsItsWayOfReading()
    {
        const auto first = writeFirstReleaseSet();
        const auto usual = loadImageSet(path("set"));
        QVERIFY(first->facts.fingerprint != usual->facts.fingerprint);
        const auto judgements = write("exported.txt", readFile(writeBook(first)));
        const Run run(catalogue(),
                      {"align-embedding", dataAt(judgements), {{"images", path("set")}}});
        const auto reopened = [](const RunState& state) {
            return Run(catalogue(), state, Device::Cpu, "Opened");
        };
        auto saved = run.state();
        QVERIFY(shows(run, *usual) && shows(reopened(saved), *usual));
        saved.model.structure.erase("reading");
        QVERIFY(shows(reopened(saved), *first));
        QVERIFY(shows(reopened(reopened(saved).state()), *first));
    }

    void bookOfTheFirstReleaseKeepsItsPictures()
    {
        const auto first = writeFirstReleaseSet();
        const auto book = writeBook(first);
        for (const char* preset : {"align-embedding", "align-classifier"}) {
            const Run run(catalogue(), {preset, dataAt(book), {{"images", path("set")}}});
            QVERIFY2(shows(run, *first), preset);
            QVERIFY2(shows(Run(catalogue(), run.state(), Device::Cpu, "Opened"), *first), preset);
        }
        Driver ui;
        openJudging(ui.workspace(), dataAt(path("set")));
        Driver::waitFor("the book", [&] {
            return std::ranges::any_of(
                ui.workspace().currentWidget()->findChildren<QLabel*>(),
                [](const QLabel* label) { return label->text() == "Judgements saved: 40"; });
        });
        ui.click("Learn an embedding");
        Driver::waitFor("the run", [&] { return ui.page().document().snapshot() != nullptr; });
        QCOMPARE(ui.snapshot().spec.data.source, book.string());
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
        Run run(catalogue(), {"mlp", dataAt(path("set"))});
        run.apply(Train{100});
        QCOMPARE(run.model().scoresOn(dataAt(path("other"))).at("test_accuracy"), 0.75);
    }
};

VITRINE_TEST_MAIN(PictureFolderTest)
#include "picture_folder_test.moc"
