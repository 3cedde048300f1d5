#include "app/io/picture_decoder.h"

#include "app/io/deep_pictures.h"
#include "core/base/error.h"
#include "core/sources/picture_folder.h"

#include <QFile>
#include <QImageReader>
#include <QPainter>

#include <mutex>

#include <exiv2/error.hpp>
#include <exiv2/image.hpp>

namespace vitrine {
namespace {

constexpr double mostMegapixels = 250;
constexpr double largeBytes = 128 << 20;

double pixelsIn(QSize size)
{
    return 1.0 * size.width() * size.height();
}

/// Goes by a file's contents, since many a .png is a JPEG.
struct Reader : QImageReader {
    explicit Reader(const Path& file) : QImageReader(QFile::decodeName(file.c_str()))
    {
        setDecideFormatFromContent(true);
        setAutoTransform(true);
        if (!size().isValid()) {
            fail();
        }
        if (pixelsIn(size()) > mostMegapixels * 1e6) {
            throw Error("it has more than {} megapixels", mostMegapixels);
        }
    }

    [[noreturn]] void fail() const { throw Error("{}", errorString().toLower().toStdString()); }
};

/// What a PNG's EXIF data asks for. Qt reads only a JPEG's.
QImageIOHandler::Transformations pngTurnOf(const Reader& reader, PictureReading reading)
{
    using enum QImageIOHandler::Transformation;
    static const std::map<std::string, QImageIOHandler::Transformation> turns{
        {"2", TransformationMirror},   {"3", TransformationRotate180},
        {"4", TransformationFlip},     {"5", TransformationFlipAndRotate90},
        {"6", TransformationRotate90}, {"7", TransformationMirrorAndRotate90},
        {"8", TransformationRotate270}};
    if (reader.format() != "png" || reading.firstRelease) {
        return TransformationNone;
    }
    const auto bytes = readFile(QFile::encodeName(reader.fileName()).toStdString());
    try {
        const auto image = Exiv2::ImageFactory::open(
            reinterpret_cast<const Exiv2::byte*>(bytes.data()), std::ssize(bytes));
        image->readMetadata();
        const auto turn = turns.find(image->exifData()["Exif.Image.Orientation"].toString());
        return turn != turns.end() ? turn->second : TransformationNone;
    } catch (const std::exception&) {
        return TransformationNone; // damaged metadata does not spoil the pixels
    }
}

QImage turned(QImage image, QImageIOHandler::Transformations turn)
{
    image.mirror(turn.testFlag(QImageIOHandler::TransformationMirror),
                 turn.testFlag(QImageIOHandler::TransformationFlip));
    return turn.testFlag(QImageIOHandler::TransformationRotate90)
               ? image.transformed(QTransform().rotate(90))
               : image;
}

ImageShape measure(const Path& file, PictureReading reading)
{
    const Reader reader(file);
    const auto turn = reader.transformation() | pngTurnOf(reader, reading);
    const auto size = turn.testFlag(QImageIOHandler::TransformationRotate90)
                          ? reader.size().transposed()
                          : reader.size();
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

/// [3, height, width]
std::vector<std::uint8_t> planesOf(QImage image, ImageShape shape)
{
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

DecodedPicture decode(const Path& file, ImageShape shape, PictureReading reading)
{
    Reader reader(file);
    const bool jpeg = reader.format() == "jpeg";
    if (jpeg && isJpegCutShort(readFile(file))) {
        throw Error("it is cut short");
    }
    const auto turn = pngTurnOf(reader, reading);

    // A JPEG decodes many times faster when it is asked for small.
    const int ample = 2 * std::max(shape.width, shape.height);
    if (jpeg && std::min(reader.size().width(), reader.size().height()) > 2 * ample) {
        reader.setScaledSize(reader.size().scaled(ample, ample, Qt::KeepAspectRatioByExpanding));
    }

    // Threads take turns at large pictures, which would fill the memory together.
    static std::mutex largeTurn;
    std::unique_lock lock(largeTurn, std::defer_lock);
    const int depth = std::max<int>(32, QImage::toPixelFormat(reader.imageFormat()).bitsPerPixel());
    if (!reader.scaledSize().isValid() && pixelsIn(reader.size()) * depth / 8 > largeBytes) {
        if (reading.firstRelease) {
            throw Error("this run was trained without pictures so large");
        }
        lock.lock();
    }
    auto image = reader.read();
    if (image.isNull()) {
        reader.fail();
    }
    const int peak = deepPeakOf(image);
    stretchDeep(image, reading.white);
    return {planesOf(turned(std::move(image), turn), shape), peak};
}

} // namespace

void installPictureDecoder()
{
    QImageReader::setAllocationLimit(static_cast<int>(mostMegapixels * sizeof(QRgba64)));
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
    Exiv2::XmpParser::initialize(); // not safe to leave to the threads
    setPictureDecoder({measure, decode});
}

} // namespace vitrine
