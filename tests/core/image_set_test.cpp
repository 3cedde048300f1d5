#include "core/sources/image_set.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

using namespace vitrine;
namespace fs = std::filesystem;

class ImageSetTest : public Suite {
    Q_OBJECT
private slots:
    void fashionMnistIsThereOffline()
    {
        const auto set = loadImageSet("fashion-mnist");
        QCOMPARE(set->train.count() + set->validation.count(), 60000);
        QCOMPARE(set->validation.count(), 2000);
        QCOMPARE(set->test.count(), 10000);
        QCOMPARE(set->facts.classes.at(7), "Sneaker");
    }

    void otherSpellingsOfTheFilesGiveTheSameSet()
    {
        const auto clean = loadImageSet(writeShapes(path("clean")).source);
        const auto bytesOf = [&](const char* name) { return readFile(path("clean") / name); };
        write("other/TRAIN-IMAGES.IDX3-UBYTE", bytesOf("train-images-idx3-ubyte"));
        write("other/train-labels-idx1-ubyte.gz", gzipped(bytesOf("train-labels-idx1-ubyte")));
        write("other/raw/test-images-idx3-ubyte.gz", bytesOf("t10k-images-idx3-ubyte"));
        write("other/t10k-labels-idx1-ubyte/t10k-labels-idx1-ubyte",
              bytesOf("t10k-labels-idx1-ubyte"));
        write("other/._train-labels-idx1-ubyte", "left by another system");
        QCOMPARE(loadImageSet(path("other"))->facts.fingerprint, clean->facts.fingerprint);
    }

    void badFileIsNamedWithItsCause_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const auto images = makeShapes(600, 1);
        const auto good = idxOfImages(images);
        const auto add = [](const char* name, const std::string& bytes, const char* cause) {
            QTest::newRow(name) << QByteArray::fromStdString(bytes) << cause;
        };
        auto flipped = gzipped(good);
        flipped[flipped.size() - 6] ^= 1;
        add("empty", "", "truncated");
        add("cut short", good.substr(0, 5000), "truncated");
        add("cut gzip", gzipped(good).substr(0, 5000), "truncated");
        add("bad checksum", flipped, "damaged");
        add("too long", good + "x", "longer than");
        add("web page", "<html>Not found</html>", "not an IDX file");
        add("labels", idxOfLabels(images), "not an IDX file of images");
        add("other count", idxOfImages(makeShapes(50, 1)), "50 images");
        add("huge count", good.substr(0, 4) + "\x7f" + good.substr(5), "Vitrine takes");
        add("huge side", good.substr(0, 8) + "\x7f" + good.substr(9), "Vitrine takes");
    }

    void badFileIsNamedWithItsCause()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const auto data = writeShapes(path("set"));
        write("set/train-images-idx3-ubyte", bytes.toStdString());
        const auto message = errorOf([&] { loadImageSet(data.source); });
        VERIFY_CONTAINS(message, "train-images-idx3-ubyte");
        VERIFY_CONTAINS(message, cause);
    }

    void missingFileOrFolderIsNamed()
    {
        const auto data = writeShapes(path("set"));
        fs::remove(path("set/t10k-labels-idx1-ubyte"));
        VERIFY_CONTAINS(errorOf([&] { loadImageSet(data.source); }), "t10k-labels-idx1-ubyte");
        VERIFY_CONTAINS(errorOf([&] { loadImageSet(path("nowhere")); }), "nowhere does not exist");
        VERIFY_CONTAINS(errorOf([&] { loadImageSet("mnist"); }), "download");
    }
};

VITRINE_TEST_MAIN(ImageSetTest)
#include "image_set_test.moc"
