#include "app/io/image_files.h"
#include "tests/support/suite.h"

#include <QImageReader>

using namespace vitrine;

namespace {

QImage drawn(const std::function<QRgb(int x, int y)>& colourAt)
{
    QImage image(256, 63, QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            image.setPixel(x, y, colourAt(x, y));
        }
    }
    return image;
}

/// In any channel of any pixel.
int largestDifference(const QImage& a, const QImage& b)
{
    int largest = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QColor p = a.pixel(x, y);
            const QColor q = b.pixel(x, y);
            largest = std::max({largest, std::abs(p.red() - q.red()),
                                std::abs(p.green() - q.green()), std::abs(p.blue() - q.blue())});
        }
    }
    return largest;
}

} // namespace

class GifTest : public Suite {
    Q_OBJECT
private slots:
    void eachFrameKeepsItsColours()
    {
        const auto sky = drawn([](int x, int y) { return qRgb(90 + x / 4, 150 + y, 235); });
        const auto sand = drawn([](int x, int y) { return qRgb(225, 160 + x / 4, 100 + y); });
        const auto greys = drawn([](int x, int) { return qRgb(x, x, x); });
        const auto plain = drawn([](int, int) { return qRgb(1, 2, 3); });
        writeGif(path("film.gif"), {sky, sand, greys, plain});
        QImageReader reader(asQString(path("film.gif").string()));
        QCOMPARE(reader.imageCount(), 4);
        VERIFY_AT_MOST(largestDifference(sky, reader.read()), 8);
        VERIFY_AT_MOST(largestDifference(sand, reader.read()), 8);
        QCOMPARE(largestDifference(greys, reader.read()), 0);
        QCOMPARE(largestDifference(plain, reader.read()), 0);
    }
};

VITRINE_TEST_MAIN(GifTest)
#include "gif_test.moc"
