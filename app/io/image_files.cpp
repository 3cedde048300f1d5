#include "app/io/image_files.h"

#include "core/base/error.h"

#include <QBuffer>

#include <cgif.h>

namespace vitrine {
namespace {

bool addGifFrame(CGIF* gif, const QImage& frame, int hundredths)
{
    const auto indexed = frame.convertToFormat(QImage::Format_RGB32)
                             .convertToFormat(QImage::Format_Indexed8, Qt::ThresholdDither);
    std::vector<std::uint8_t> palette;
    for (const QColor colour : indexed.colorTable()) {
        for (const int level : {colour.red(), colour.green(), colour.blue()}) {
            palette.push_back(level);
        }
    }
    std::vector<std::uint8_t> pixels;
    for (int y = 0; y < indexed.height(); ++y) {
        pixels.insert(pixels.end(), indexed.scanLine(y), indexed.scanLine(y) + indexed.width());
    }
    CGIF_FrameConfig config{};
    config.pLocalPalette = palette.data();
    config.numLocalPaletteEntries = indexed.colorCount();
    config.pImageData = pixels.data();
    config.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
    config.delay = hundredths;
    return cgif_addframe(gif, &config) == CGIF_OK;
}

} // namespace

void writePng(const Path& path, const QImage& image)
{
    QBuffer buffer;
    if (!image.save(&buffer, "PNG")) {
        throw Error(Error::Cause::System, "Cannot encode {} as PNG.", path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

void writeGif(const Path& path, const std::vector<QImage>& frames)
{
    std::string bytes;
    CGIF_Config config{};
    config.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE;
    config.width = frames.front().width();
    config.height = frames.front().height();
    config.pContext = &bytes;
    config.pWriteFn = [](void* context, const std::uint8_t* data, std::size_t size) {
        static_cast<std::string*>(context)->append(reinterpret_cast<const char*>(data), size);
        return 0;
    };
    CGIF* gif = cgif_newgif(&config);
    bool encoded = gif != nullptr;
    for (const auto& frame : frames) {
        encoded = encoded && addGifFrame(gif, frame, &frame == &frames.back() ? 200 : 15);
    }
    if (gif == nullptr || cgif_close(gif) != CGIF_OK || !encoded) {
        throw Error(Error::Cause::System, "Cannot encode {} as GIF.", path.string());
    }
    writeFile(path, bytes);
}

} // namespace vitrine
