#include "app/io/picture_decoder.h"

#include "core/base/error.h"
#include "core/data/picture_folder.h"

#include <QFile>
#include <QImageReader>
#include <QPainter>

namespace vitrine {
namespace {

/// Goes by a file's contents, since many a .png is a JPEG.
struct Reader : QImageReader {
    explicit Reader(const Path& file) : QImageReader(QFile::decodeName(file.c_str()))
    {
        setDecideFormatFromContent(true);
        setAutoTransform(true);
        if (!size().isValid()) {
            fail();
        }
    }

    [[noreturn]] void fail() const { throw Error("{}", errorString().toLower().toStdString()); }
};

ImageShape measure(const Path& file)
{
    const Reader reader(file);
    const bool turned = reader.transformation().testFlag(QImageIOHandler::TransformationRotate90);
    const auto size = turned ? reader.size().transposed() : reader.size();
    return {3, size.height(), size.width()};
}

/// Qt fills the rest of such a file with grey and reports no error.
bool isJpegCutShort(const std::string& bytes)
{
    const auto byte = [&](std::size_t place) { return static_cast<std::uint8_t>(bytes[place]); };
    // The segments before the scan have lengths, and may hold a whole thumbnail.
    std::size_t place = 2;
    while (place + 4 < bytes.size() && byte(place) == 0xff && byte(place + 1) != 0xda &&
           byte(place + 1) != 0xff) {
        place += 2 + 256 * byte(place + 2) + byte(place + 3);
    }
    return bytes.find("\xff\xd9", place) == bytes.npos;
}

/// White, unless what is drawn is itself nearly white.
QColor backgroundFor(const QImage& image)
{
    double light = 0;
    double covered = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto colour = image.pixelColor(x, y);
            light += colour.alphaF() * colour.lightnessF();
            covered += colour.alphaF();
        }
    }
    return light > 0.9 * covered ? Qt::black : Qt::white;
}

std::vector<std::uint8_t> decode(const Path& file, ImageShape shape)
{
    Reader reader(file);
    if (reader.format() == "jpeg" && isJpegCutShort(readFile(file))) {
        throw Error("it is cut short");
    }

    // A JPEG decodes many times faster when it is asked for small.
    const int ample = 2 * std::max(shape.width, shape.height);
    if (reader.format() == "jpeg" &&
        std::min(reader.size().width(), reader.size().height()) > 2 * ample) {
        reader.setScaledSize(reader.size().scaled(ample, ample, Qt::KeepAspectRatioByExpanding));
    }
    auto image = reader.read();
    if (image.isNull()) {
        reader.fail();
    }
    const QSize size(shape.width, shape.height);
    const auto part = size.scaled(image.size(), Qt::KeepAspectRatio).expandedTo({1, 1});
    const auto margin = image.size() - part;
    image = image.copy({{margin.width() / 2, margin.height() / 2}, part})
                .convertToFormat(image.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied
                                                         : QImage::Format_RGB32)
                .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(1);
    QImage flat(size, QImage::Format_RGB32);
    flat.fill(image.hasAlphaChannel() ? backgroundFor(image) : Qt::white);
    QPainter(&flat).drawImage(0, 0, image);

    const int area = shape.width * shape.height;
    std::vector<std::uint8_t> planes(3 * area);
    for (int i = 0; i < area; ++i) {
        const auto colour = flat.pixel(i % shape.width, i / shape.width);
        planes[i] = qRed(colour);
        planes[area + i] = qGreen(colour);
        planes[2 * area + i] = qBlue(colour);
    }
    return planes;
}

} // namespace

void installPictureDecoder()
{
    setPictureDecoder({measure, decode});
}

} // namespace vitrine
